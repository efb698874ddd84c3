import { counted, countProblems, rulesOf } from '#core';
import { type CacheFlags, type CommonOptions, EXIT } from '../../command.js';
import type { Format } from '../../formats/option.js';
import { tellProblems } from '../../formats/text.js';
import { printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface ValidateFlags extends CommonOptions, CacheFlags {
  readonly strict?: boolean;
  readonly format?: Format;
}

export async function runValidate(products: readonly string[], flags: ValidateFlags): Promise<void> {
  const { json, strict, format } = flags;
  const { repo, rootDir, problems, report } = workOnRepo(
    'Checking',
    (repo, rootDir, snapshot) => ({
      repo,
      rootDir,
      ...snapshot.validate({ products, strict }),
    }),
    flags,
  );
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
