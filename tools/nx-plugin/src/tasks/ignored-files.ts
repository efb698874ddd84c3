import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { escapes, groupBy, type Problem } from '#core';
import type { Platform } from '../platform.js';

/** `nx affected` drops a change to a file that Nx ignores, so nothing would check it. Ask after the rules have run. */
export function ignoredFileProblems(platform: Platform): Problem[] {
  const { workspace, workspaceRoot, ignoreFiles, dir } = platform;
  const read = workspace.pathsRead().files.map((file) => platform.realPathOf(file));
  const ignored = read.filter((file) => !escapes(file) && ignoreFiles.lineHiding(file));
  if (ignored.length === 0) return [];
  const listing = spawnSync('git', ['ls-files', '-z'], { cwd: workspaceRoot, encoding: 'utf8', maxBuffer: 2 ** 30 });
  // Without git there is no `affected` either.
  const tracked = new Set(listing.status === 0 ? listing.stdout.split('\0') : []);
  const hidden = ignored.filter((file) => tracked.has(file)).toSorted();
  const byLine = groupBy(hidden, (file) => JSON.stringify(ignoreFiles.lineHiding(file)));
  return [...byLine.values()].flatMap(([first = '', ...others]): Problem[] => {
    const at = ignoreFiles.lineHiding(first);
    if (at === undefined) return [];
    const files = others.length > 0 ? `${first} and ${others.length} more` : first;
    const cause = `"${at.pattern}" hides ${files} from Nx, so \`nx affected\` would miss a change that git tracks and the rules read`;
    const fix = 'narrow the pattern, or take the file out of git';
    const file = posix.relative(`/${dir}`, `/${at.file}`);
    return [
      { rule: 'nx-ignored', severity: 'error', file, line: at.line, column: 1, message: `${cause}; ${fix}`, fix },
    ];
  });
}
