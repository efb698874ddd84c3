type Code =
  // Nothing could be read.
  | 'INPUT_UNREADABLE'
  | 'INPUT_DAMAGED'
  | 'INPUT_TOO_LARGE'
  | 'PATH_LEAVES_FOLDER'
  // There is no evidence, or nothing to hold it against.
  | 'SERVER_AMBIGUOUS'
  | 'BINDING_MISSING'
  | 'PATH_REMOTE'
  | 'DATA_INLINE'
  | 'FORMAT_UNSUPPORTED'
  | 'DIALECT_UNSUPPORTED'
  | 'ENCODING_UNSUPPORTED'
  | 'HEADER_ABSENT'
  | 'FILE_EMPTY'
  | 'NOT_OBSERVED'
  | 'SCHEMA_MISSING'
  | 'LINK_NOT_FOLLOWED'
  | 'TYPE_UNSUPPORTED'
  | 'KEY_TYPE_UNKNOWN'
  | 'TARGET_UNAVAILABLE'
  | 'NOT_APPLICABLE'
  // Violations.
  | 'COLUMNS_MISSING'
  | 'COLUMNS_UNDECLARED'
  | 'NAME_DUPLICATE'
  | 'NAME_BLANK'
  | 'NO_DECLARED_COLUMN'
  | 'ORDER_DIFFERS'
  | 'TYPE_DIFFERS'
  | 'PART_DIFFERS'
  | 'KEY_MISSING'
  | 'KEY_TYPES_DIFFER'
  // Notes and likely causes.
  | 'DELIMITER_DETECTED'
  | 'PART_WITHOUT_HEADER'
  | 'CAUSE_PARTITION'
  | 'CAUSE_DELIMITER'
  | 'CAUSE_SEP_LINE'
  | 'CAUSE_TITLE_ROW'
  | 'CAUSE_LETTER_CASE'
  | 'CAUSE_SPACES'
  | 'CAUSE_QUOTES'
  | 'CAUSE_ENCODING'
  | 'CAUSE_TRAILING_COLUMNS';

export interface Diagnostic {
  readonly code: Code;
  readonly message: string;
}

/** Why a file gives no structure. It could not be read (`Error`), holds no evidence, or cannot be what is declared. */
export class NoStructure extends Error {
  readonly diagnostic: Diagnostic;

  constructor(
    readonly outcome: 'Error' | 'Inconclusive' | 'Failed',
    code: Code,
    message: string,
  ) {
    super(message);
    this.diagnostic = { code, message };
  }
}

export function unreadable(message: string): NoStructure {
  return new NoStructure('Error', 'INPUT_UNREADABLE', message);
}

export function damaged(message: string): NoStructure {
  return new NoStructure('Error', 'INPUT_DAMAGED', message);
}

export const MEBIBYTE = 1024 * 1024;

export function tooLarge(what: string, limit: number, fix: string): NoStructure {
  return new NoStructure('Error', 'INPUT_TOO_LARGE', `${what} is over the limit of ${limit / MEBIBYTE} MiB; ${fix}`);
}

export function inconclusive(code: Code, message: string): NoStructure {
  return new NoStructure('Inconclusive', code, message);
}

/** For `catch`: turns it into a value, and lets a cancellation or a bug through. */
export function asNoStructure(cause: unknown): NoStructure {
  if (cause instanceof NoStructure) return cause;
  throw cause;
}
