import { spawnSync } from 'node:child_process';

export const IGNORE_FILES = ['.nxignore', '.gitignore'];

/** The files that git tracks although a line of an ignore file matches them. Without git there is no `affected` either. */
export function trackedAndMatched(cwd: string): Set<string> {
  const listings = IGNORE_FILES.map((name) => {
    const args = ['ls-files', '-z', '--cached', '--ignored', `--exclude-per-directory=${name}`];
    return spawnSync('git', args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 30 }).stdout ?? '';
  });
  return new Set(listings.join('').split('\0').filter(Boolean));
}
