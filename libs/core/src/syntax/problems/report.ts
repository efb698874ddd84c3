import { counted, printable } from '../text/wording.js';
import { causeOf, isError, type Problem, type RelatedPlace } from './problem.js';

export interface ReportedPlace {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  /** Just past the last character. They equal the start where only that is known. */
  readonly end_line: number;
  readonly end_column: number;
  readonly message: string;
}

export interface ReportedProblem extends ReportedPlace {
  readonly rule: string;
  /** The two parts of `message`. */
  readonly cause: string;
  readonly fix: string | null;
  readonly related: readonly ReportedPlace[];
}

/** What `dpb validate --json` prints. */
export interface Report {
  readonly ok: boolean;
  readonly dataproducts_checked: number;
  readonly problems: readonly ReportedProblem[];
  readonly warnings: readonly ReportedProblem[];
  /** How many of the checked products' models are not wholly understood. It is left out where all are. */
  readonly unknown_models?: number;
}

function reportedPlace({ file, line, column, end, message }: RelatedPlace): ReportedPlace {
  return { file, line, column, end_line: end?.line ?? line, end_column: end?.column ?? column, message };
}

function reported(found: Problem): ReportedProblem {
  const { rule, fix = null, related = [] } = found;
  return { ...reportedPlace(found), rule, cause: causeOf(found), fix, related: related.map(reportedPlace) };
}

export function reportOf(problems: readonly Problem[], productsChecked: number, strict = false): Report {
  return {
    ok: !problems.some((found) => strict || isError(found)),
    dataproducts_checked: productsChecked,
    problems: problems.filter(isError).map(reported),
    warnings: problems.filter((found) => !isError(found)).map(reported),
  };
}

/** One line, whatever the file's name or the message holds. */
export function formatProblem(found: Problem): string {
  const line = `${found.file}:${found.line}: ${isError(found) ? '' : 'warning: '}${found.message} [${found.rule}]`;
  return printable(line);
}

/** Such as `2 problems, 1 warning`. */
export function countProblems(problems: readonly Problem[]): string {
  const errors = problems.filter(isError).length;
  const warnings = problems.length - errors;
  return [
    errors > 0 ? counted(errors, 'problem') : 'no problems',
    ...(warnings > 0 ? [counted(warnings, 'warning')] : []),
  ].join(', ');
}
