import { spawnSync } from 'node:child_process';
import { posix } from 'node:path';
import { groupBy, type Problem, unique } from '#core';
import { IGNORE_FILES, IgnoreFiles } from '../hashing/ignore-files.js';
import type { Platform } from '../platform.js';

/** The files that git tracks although a line of an ignore file matches them. Without git there is no `affected` either. */
function trackedAndMatched(cwd: string): Set<string> {
  const listings = IGNORE_FILES.map((name) => {
    const args = ['ls-files', '-z', '--cached', '--ignored', `--exclude-per-directory=${name}`];
    return spawnSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 }).stdout ?? '';
  });
  return new Set(listings.join('').split('\0').filter(Boolean));
}

/** `nx affected` drops a change to a file that Nx ignores, so nothing would check it. Ask after the rules have run. */
export function ignoredFileProblems(platform: Platform): Problem[] {
  const { workspace, workspaceRoot, repo, dir } = platform;
  const suspects = trackedAndMatched(workspaceRoot);
  if (suspects.size === 0) return [];
  const read = unique(workspace.pathsRead().files.map(platform.realPathOf));
  const ignoreFiles = new IgnoreFiles(repo.files, dir);
  const hidden = read.filter((file) => suspects.has(file) && ignoreFiles.lineHiding(file)).toSorted();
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
