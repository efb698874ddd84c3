import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';

export const IGNORE_FILES = ['.nxignore', '.gitignore'];

/** The files that git tracks although a line of an ignore file matches them. Without git there is no `affected` either. */
export async function trackedAndMatched(cwd: string): Promise<Set<string>> {
  const listings = IGNORE_FILES.map((name) => {
    const args = ['ls-files', '-z', '--cached', '--ignored', `--exclude-per-directory=${name}`];
    return text(spawn('git', args, { cwd, stdio: ['ignore', 'pipe', 'ignore'] }).on('error', () => {}).stdout);
  });
  return new Set((await Promise.all(listings)).join('').split('\0').filter(Boolean));
}
