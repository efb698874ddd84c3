import { lineageOf } from '#integrations';
import { lineageReport } from '#lineage';
import type { CacheFlags, CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { reportUnusableRoot } from '../../unusable-root.js';
import { lineageMermaid } from './mermaid.js';
import { lineageText, unknownText } from './text.js';

export interface LineageFlags extends CommonOptions, CacheFlags {
  readonly pii?: boolean;
  readonly unknown?: boolean;
  readonly format?: 'mermaid';
}

export function runLineage(target: string | undefined, flags: LineageFlags): void {
  const options = { target, pii: flags.pii, unknown: flags.unknown };
  const { repo, report } = workOnRepo(
    'Reading',
    ({ repo }) => ({ repo, report: repo.usable && lineageReport(repo, lineageOf(repo), options) }),
    flags,
  );
  if (!report) reportUnusableRoot(repo, flags);
  else if (flags.json) printJson(report);
  else if (flags.format) print(lineageMermaid(report));
  else print(flags.unknown ? unknownText(report) : lineageText(report));
}
