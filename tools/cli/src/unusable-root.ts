import { countProblems, type Repo, reportOf } from '#core';
import { type CommonOptions, EXIT } from './command.js';
import { tellProblems } from './formats/text.js';
import { printJson } from './output.js';

/** What a command answers when the root file keeps it from knowing the settings and the products. */
export function reportUnusableRoot({ root, rootProblems }: Repo, { json }: CommonOptions): void {
  process.exitCode = EXIT.problems;
  if (json) printJson(reportOf(rootProblems, 0));
  else tellProblems(rootProblems, `${countProblems(rootProblems)}; put ${root.file} right first`);
}
