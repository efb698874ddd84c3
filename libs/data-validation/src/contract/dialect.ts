import { unique } from '#core';
import { inconclusive } from '../report/diagnostic.js';
import type { Dialect } from './model.js';
import type { Keys } from './near-miss.js';
import type { Node } from './node.js';

export const DIALECT_KEYS: Keys = {
  decisive: [
    ...['delimiter', 'lineTerminator', 'quoteChar', 'doubleQuote', 'escapeChar', 'skipInitialSpace', 'skipBlankRows'],
    ...['header', 'headerRows', 'headerJoin', 'headerCase', 'caseSensitiveHeader', 'commentChar', 'commentRows'],
  ],
};
/** These are about values, about other formats, or about the dialect itself. */
const OTHER_KEYS = [
  ...['nullSequence', 'property', 'itemType', 'itemKeys', 'sheetName', 'sheetNumber', 'table'],
  ...['$schema', 'csvddfVersion', 'name', 'type', 'title', 'description', 'csv', 'parquet', 'excel', 'json'],
];

/** A key with a prefix, such as `acme:owner`, is another tool's. */
export function unknownDialectKeys(keys: readonly string[]): string[] {
  return keys.filter(
    (key) => !DIALECT_KEYS.decisive.includes(key) && !OTHER_KEYS.includes(key) && !/^(_|x-)|:/.test(key),
  );
}

const LAST_HEADER_ROW = 1000;
const LONGEST_MARK = 32;

/** A delimiter, a terminator or the like. */
function mark(node: Node): string | undefined {
  const text = node.text();
  if (text === undefined || (text !== '' && text.length <= LONGEST_MARK)) return text;
  return node.mustBe(`1 to ${LONGEST_MARK} characters`);
}

/** Tools write an empty text for "none". */
function optionalMark(node: Node): string | undefined {
  return node.value === '' ? undefined : mark(node);
}

function character(node: Node): string | undefined {
  const text = optionalMark(node);
  return text === undefined || [...text].length === 1 ? text : node.mustBe('one character');
}

function rowNumbers(node: Node, last = Number.POSITIVE_INFINITY): number[] {
  const numbers = node.items().flatMap((item) => {
    const { value } = item;
    if (typeof value !== 'number' || !Number.isInteger(value) || value < 1)
      return item.mustBe('a row number, from 1') ?? [];
    return value > last ? (item.mustBe(`at most ${last}`) ?? []) : [value];
  });
  return unique(numbers).sort((a, b) => a - b);
}

/** Reads the keys of a Table Dialect, wherever `setting` finds them. */
export function readDialect(setting: (key: string) => Node): Omit<Dialect, 'detectsDelimiter' | 'encoding'> {
  const headerRows = rowNumbers(setting('headerRows'), LAST_HEADER_ROW);
  const hasHeader = setting('header').boolean() !== false && (headerRows.length > 0 || setting('headerRows').isAbsent);
  const headerJoin = setting('headerJoin');
  return {
    withoutNames: hasHeader
      ? undefined
      : inconclusive('HEADER_ABSENT', 'the file is declared to have no header, so it has no names to check'),
    delimiter: mark(setting('delimiter')),
    lineTerminator: mark(setting('lineTerminator')),
    quoteChar: character(setting('quoteChar')),
    doubleQuote: setting('doubleQuote').boolean(),
    escapeChar: character(setting('escapeChar')),
    skipInitialSpace: setting('skipInitialSpace').boolean(),
    skipBlankRows: setting('skipBlankRows').boolean(),
    ignoresCase: (setting('caseSensitiveHeader').boolean() ?? setting('headerCase').boolean()) === false,
    commentChar: optionalMark(setting('commentChar')),
    commentRows: rowNumbers(setting('commentRows')).slice(0, LAST_HEADER_ROW),
    headerRows: headerRows.length > 0 ? headerRows : undefined,
    headerJoin: headerJoin.value === '' ? '' : mark(headerJoin),
  };
}
