import { existsSync } from 'node:fs';
import path from 'node:path';
import { DpbError } from '../error.js';
import { ROOT_FILES } from './names.js';

/** The nearest folder, from `start` upward, that has a root file. */
export function findRoot(start: string): string {
  for (let folder = path.resolve(start); ; folder = path.dirname(folder)) {
    if (ROOT_FILES.some((name) => existsSync(path.join(folder, name)))) return folder;
    if (folder === path.dirname(folder)) {
      throw new DpbError(`no ${ROOT_FILES[0]} in ${path.resolve(start)} or above it; run \`dpb init\` to start a repo`);
    }
  }
}
