import { existsSync } from 'node:fs';
import path from 'node:path';
import { toPosix } from '#core';

function checkoutOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return folder === path.dirname(folder) ? undefined : checkoutOf(path.dirname(folder));
}

/** Code hosts look for a file from the top of the git checkout, which may be above the root file. */
export function pathsInCheckout(rootDir: string): (file: string) => string {
  const root = path.resolve(rootDir);
  const prefix = toPosix(path.relative(checkoutOf(root) ?? root, root));
  return (file) => (prefix === '' ? file : path.posix.join(prefix, file));
}
