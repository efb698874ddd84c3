import { counted, countProblems, rulesOf, validationOf } from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import type { Format } from '../../formats/option.js';
import { tellProblems } from '../../formats/text.js';
import { printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface ValidateFlags extends CommonOptions {
  readonly strict?: boolean;
  readonly format?: Format;
}

export async function runValidate(products: readonly string[], { json, strict, format }: ValidateFlags): Promise<void> {
  const { repo, rootDir, problems, report } = workOnRepo('Checking', (repo, rootDir) => ({
    repo,
    rootDir,
    ...validationOf(repo, { products, strict }),
  }));
  const summary = `${counted(report.dataproducts_checked, 'data product')} checked: ${countProblems(problems)}`;
  process.exitCode = report.ok ? EXIT.done : EXIT.problems;
  if (json) printJson(report);
  else if (format === undefined) tellProblems(problems, summary);
  else {
    const { printFindings } = await import('../../formats/index.js');
    const rules = rulesOf(repo.registry);
    printFindings(format, { command: 'dpb validate', findings: problems, rules, rootDir, files: repo.files, strict });
    tell(summary);
  }
}
