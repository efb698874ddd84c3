import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import fg from 'fast-glob';

const SOURCES = ['package.json', 'package-lock.json', 'libs/**', 'tools/{api,build,catalog,cli,nx-plugin}/src/**'];

/** Stands for all that is built, so that a cache can tell whether this code wrote it. Every bundle has the same. */
export function buildDigest(): string {
  const hash = createHash('sha256');
  for (const file of fg.sync(SOURCES, { ignore: ['**/test/**', '**/__pycache__/**'] }).sort()) {
    hash.update(`${file}\0`).update(readFileSync(file));
  }
  return hash.digest('hex');
}
