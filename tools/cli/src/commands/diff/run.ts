import {
  CHANGE_RULES,
  changeAsProblem,
  type Diff,
  diffMarkdown,
  diffProblems,
  diffRepo,
  diffReport,
  diffSummary,
  formatDiff,
} from '#changes';
import { FORMAT_RULES } from '#core';
import { lineageOf } from '#integrations';
import { type CacheFlags, type CommonOptions, EXIT } from '../../command.js';
import { type Finding, printFindings } from '../../formats/index.js';
import type { Format } from '../../formats/option.js';
import { print, printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';

export interface DiffFlags extends CommonOptions, CacheFlags {
  readonly base?: string;
  readonly format?: Format | 'markdown';
}

function findingsOf(diff: Diff): Finding[] {
  const safe = diff.changes.filter((change) => change.class === 'safe').map(changeAsProblem);
  return [...diffProblems(diff), ...safe.map((found): Finding => ({ ...found, severity: 'notice' }))];
}

export function runDiff(flags: DiffFlags): void {
  const { base, format, json } = flags;
  const { rootDir, files, diff } = workOnRepo(
    'Comparing',
    ({ repo, rootDir }) => ({
      rootDir,
      files: repo.files,
      diff: diffRepo(rootDir, repo, lineageOf, { base }),
    }),
    flags,
  );
  process.exitCode = diff.ok ? EXIT.done : EXIT.problems;
  if (json) printJson(diffReport(diff));
  else if (format === undefined) tell(formatDiff(diff));
  else {
    const rules = [...CHANGE_RULES, ...Object.values(FORMAT_RULES)];
    if (format === 'markdown') print(diffMarkdown(diff));
    else printFindings(format, { command: 'dpb diff', findings: findingsOf(diff), rules, rootDir, files });
    tell(diffSummary(diff));
  }
}
