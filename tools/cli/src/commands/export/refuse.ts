import { countProblems, type Problem, reportOf } from '#core';
import { type CommonOptions, EXIT } from '../../command.js';
import { tellProblems } from '../../formats/text.js';
import { printJson } from '../../output.js';

export function refuse(blockers: readonly Problem[], { json }: CommonOptions): void {
  process.exitCode = EXIT.problems;
  if (json) printJson({ ok: false, problems: reportOf(blockers, 0).problems });
  else tellProblems(blockers, `${countProblems(blockers)}; nothing was exported`);
}
