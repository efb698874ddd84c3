import { counted, groupBy } from '#core';
import { type DataFinding, type DataReport, type DataResult, type DataVerdict, dataVerdict } from './report.js';

const VERDICTS: Record<DataVerdict, string> = {
  passed: 'Passed',
  invalid: 'Invalid, so no data was opened',
  unreadable: 'An input could not be read',
  incomplete: 'Incomplete, which is not a pass',
  violations: 'Failed',
};
const SCOPE = 'Only structure is checked: value rules (nulls, bounds, uniqueness, quality, SLAs) are out of scope.';
const OUTCOME_WIDTH = 'inconclusive'.length;

function findingLine({ file, line, message, code }: DataFinding): string {
  return `${file === undefined ? '' : `${file}:${line}: `}${message} [${code}]`;
}

function heading({ asset, path }: DataResult): string {
  return [asset, path].filter((part) => part !== null).join(': ');
}

function resultLines(results: readonly DataResult[]): string[] {
  const isQuiet = (result: DataResult): boolean => result.outcome === 'Passed' && result.diagnostics.length === 0;
  const row = (outcome: string, text: string): string => `  ${outcome.toLowerCase().padEnd(OUTCOME_WIDTH)}  ${text}`;
  const passes = [...groupBy(results.filter(isQuiet), ({ check }) => check)].map(([check, { length }]) =>
    length === 1 ? check : counted(length, check),
  );
  const others = results
    .filter((result) => !isQuiet(result))
    .flatMap(({ outcome, check, diagnostics }) =>
      diagnostics.map(({ code, message }, index) =>
        index === 0 ? row(outcome, `${check}: ${message} [${code}]`) : row('', `${message} [${code}]`),
      ),
    );
  return passes.length === 0 ? others : [row('passed', passes.join(', ')), ...others];
}

function summary(report: DataReport): string {
  const verdict = dataVerdict(report);
  if (verdict === 'invalid') return `${VERDICTS.invalid}: ${counted(report.compilationFindings.length, 'problem')}.`;
  const counts = [...groupBy(report.results, ({ outcome }) => outcome.toLowerCase())].map(
    ([outcome, { length }]) => `${length} ${outcome}`,
  );
  const isIdle = report.results.every(({ outcome }) => outcome === 'Skipped');
  return `${VERDICTS[verdict]}: ${isIdle ? 'the contract declares nothing to check' : counts.join(', ')}.`;
}

/** The report as `dpb data validate` prints it. */
export function formatDataReport(report: DataReport): string {
  const files = [...groupBy(report.results, heading)].flatMap(([title, results]) => [title, ...resultLines(results)]);
  const unchecked = (report.notChecked ?? []).map(({ asset, message }) => `Not checked in ${asset}: ${message}.`);
  return [...report.compilationFindings.map(findingLine), ...files, '', ...unchecked, SCOPE, summary(report)]
    .map((line) => line.replace(/\p{Cc}/gu, '\uFFFD'))
    .join('\n');
}
