import { counted, countProblems, formatProblem, reportOf, selectFolders, validateRepo } from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { openHere } from '../../open.js';
import { printJson, tell } from '../../output.js';

export interface ValidateOptions extends CommonOptions {
  readonly strict?: boolean;
}

export function runValidate(products: readonly string[], options: ValidateOptions): void {
  const { repo } = openHere();
  const folders = selectFolders(repo, products);
  const problems = validateRepo(repo, folders);
  const report = reportOf(problems, (folders ?? repo.folders).length, options.strict);
  process.exitCode = report.ok ? EXIT.done : EXIT.problems;
  if (options.json) printJson(report);
  else {
    const count = `${counted(report.dataproducts_checked, 'data product')} checked: ${countProblems(problems)}`;
    tell([...problems.map(formatProblem), count].join('\n'));
  }
}
