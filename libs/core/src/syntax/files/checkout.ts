import { existsSync } from 'node:fs';
import path from 'node:path';

/** The top of the git checkout that an absolute path is in. */
export function checkoutOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return folder === path.dirname(folder) ? undefined : checkoutOf(path.dirname(folder));
}
