import { DpbError } from '../error.js';
import type { FileTree } from './file-tree.js';

/** A whole file, of any size. `undefined` only ever means that there is no file. */
export function readBytes(files: FileTree, file: string): Buffer | undefined {
  const content = files.read(file);
  if (content === 'too-large') throw new DpbError(`cannot read ${file}: it is too large`);
  return content;
}
