import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { checkoutOf, toPosix } from '#core';

/** Code hosts look for a file from the top of the git checkout, which may be above the root file. */
export function pathsInCheckout(rootDir: string): (file: string) => string {
  const root = path.resolve(rootDir);
  const prefix = toPosix(path.relative(checkoutOf(root) ?? root, root));
  return (file) => (prefix === '' ? file : path.posix.join(prefix, file));
}

/** Whether git tracks a file, given by its real path. Where git cannot tell, the answer is yes. */
export function mayBeTracked(file: string): boolean {
  const checkout = checkoutOf(path.dirname(file));
  if (checkout === undefined) return false;
  // A git hook sets these for its own repo and folder.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const pathspec = `:(literal,icase)${toPosix(path.relative(checkout, file))}`;
  const { status, stdout } = spawnSync('git', ['ls-files', '--', pathspec], { cwd: checkout, env });
  return status !== 0 || stdout.length > 0;
}
