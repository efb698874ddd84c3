import { counted, printable } from '../text/wording.js';
import { isError, type Problem } from './problem.js';

export interface ReportedProblem {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly rule: string;
  readonly message: string;
}

/** What `dpb validate --json` prints. */
export interface Report {
  readonly ok: boolean;
  readonly dataproducts_checked: number;
  readonly problems: readonly ReportedProblem[];
  readonly warnings: readonly ReportedProblem[];
}

export function reportOf(problems: readonly Problem[], productsChecked: number, strict = false): Report {
  const reported = ({ file, line, column, rule, message }: Problem): ReportedProblem => ({
    file,
    line,
    column,
    rule,
    message,
  });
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
