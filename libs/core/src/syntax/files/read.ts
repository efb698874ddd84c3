import { DpbError } from '../error.js';
import type { FileSource, FileTree } from './file-tree.js';

/** A whole file, of any size. `undefined` only ever means that there is no file. */
export function readBytes(files: FileTree, file: string): Buffer | undefined {
  const content = files.read(file);
  if (content === 'too-large') throw new DpbError(`cannot read ${file}: it is too large`);
  return content;
}

/** Hands a file to `onPiece` in order, without holding all of it where the tree can avoid that. */
export function scanFile(
  files: FileSource,
  file: string,
  maxBytes: number,
  onPiece: (piece: Buffer) => void,
): 'read' | 'too-large' | undefined {
  if (files.scan) return files.scan(file, maxBytes, onPiece);
  const content = files.read(file, maxBytes);
  if (!Buffer.isBuffer(content)) return content;
  onPiece(content);
  return 'read';
}
