import { counted, countProblems, rulesOf } from '#core';
import type { Snapshot } from '#workspace';
import type { CacheFlags, CommonOptions } from '../../command.js';
import { printFindings } from '../../formats/index.js';
import type { Format } from '../../formats/option.js';
import { tellProblems } from '../../formats/text.js';
import { tell } from '../../output.js';

export interface ValidateFlags extends CommonOptions, CacheFlags {
  readonly strict?: boolean;
  readonly format?: Format;
  readonly watch?: boolean;
}

export type Verdict = ReturnType<Snapshot['validate']>;

/** In any form but JSON. */
export function printVerdict({ repo, rootDir }: Snapshot, verdict: Verdict, { format, strict }: ValidateFlags): void {
  const { problems, report } = verdict;
  const unknown = report.unknown_models ? `, ${counted(report.unknown_models, 'model')} unknown` : '';
  const summary = `${counted(report.dataproducts_checked, 'data product')} checked: ${countProblems(problems)}${unknown}`;
  if (format === undefined) tellProblems(problems, summary);
  else {
    const rules = rulesOf(repo.registry);
    printFindings(format, { command: 'dpb validate', findings: problems, rules, rootDir, files: repo.files, strict });
    tell(summary);
  }
}
