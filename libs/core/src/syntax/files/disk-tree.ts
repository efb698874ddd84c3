import {
  closeSync,
  constants,
  type Dirent,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs';
import path from 'node:path';
import { compareText } from '../collections.js';
import { DpbError, errorCode, messageOf } from '../error.js';
import { lazy, memoize } from '../lazy.js';
import type { Entry, FileSource, FileTree } from './file-tree.js';
import { toPosix } from './paths.js';
import { signatureOf } from './signature.js';

const NOTHING_THERE = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);
const PIECE_BYTES = 2 ** 20;

function unlessAbsent<T>(shownPath: string, access: () => T): T | undefined {
  try {
    return access();
  } catch (cause) {
    if (NOTHING_THERE.has(errorCode(cause))) return undefined;
    throw new DpbError(`cannot read ${shownPath}: ${messageOf(cause)}`);
  }
}

function entriesOf(folder: string, dirents: readonly Dirent[]): Entry[] {
  const entries: Entry[] = [];
  for (const dirent of dirents) {
    const { name } = dirent;
    const isLink = dirent.isSymbolicLink();
    const target = isLink ? unlessAbsent(name, () => statSync(path.join(folder, name))) : dirent;
    if (target?.isFile()) entries.push({ name, kind: 'file', isLink });
    else if (target?.isDirectory()) entries.push({ name, kind: 'folder', isLink });
  }
  return entries.sort((a, b) => compareText(a.name, b.name));
}

/** Opens a regular file of at most `maxBytes` for `use`. */
function withFile<T>(
  shownPath: string,
  location: string,
  maxBytes: number,
  use: (readAt: (position: number, buffer: Buffer) => Buffer, size: number) => T,
): T | 'too-large' | undefined {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const descriptor = unlessAbsent(shownPath, () => openSync(location, constants.O_RDONLY | constants.O_NONBLOCK));
  if (descriptor === undefined) return undefined;
  const readAt = (position: number, buffer: Buffer): Buffer => {
    for (let filled = 0; filled < buffer.length; ) {
      const count = unlessAbsent(shownPath, () =>
        readSync(descriptor, buffer, filled, buffer.length - filled, position + filled),
      );
      if (!count) return buffer.subarray(0, filled);
      filled += count;
    }
    return buffer;
  };
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    return stats.size > maxBytes ? 'too-large' : use(readAt, stats.size);
  } finally {
    closeSync(descriptor);
  }
}

/** The files under `rootDir`, as they are at each call. */
export function liveDiskTree(rootDir: string): Required<FileSource> {
  const root = path.resolve(rootDir);
  const realRoot = lazy(() => realpathSync.native(root));
  const absolute = (relative: string): string => (path.isAbsolute(relative) ? relative : `${root}/${relative}`);
  // A symlink's target, even one that is missing for now, changes a listing and leaves the folder's signature alone.
  const foldersWithLinks = new Set<string>();
  return {
    list: (folder) => {
      const location = absolute(folder);
      const dirents = unlessAbsent(folder, () => readdirSync(location, { withFileTypes: true }));
      if (dirents?.some((dirent) => dirent.isSymbolicLink())) foldersWithLinks.add(folder);
      return dirents && entriesOf(location, dirents);
    },
    read: (file, maxBytes = Number.POSITIVE_INFINITY) =>
      withFile(file, absolute(file), maxBytes, (readAt, size) => readAt(0, Buffer.allocUnsafe(size))),
    scan: (file, maxBytes, onPiece) =>
      withFile(file, absolute(file), maxBytes, (readAt, size) => {
        const buffer = Buffer.allocUnsafe(Math.min(size, PIECE_BYTES));
        for (let position = 0; position < size; position += PIECE_BYTES) onPiece(readAt(position, buffer));
        return 'read' as const;
      }),
    resolve: (target) =>
      unlessAbsent(target, () => toPosix(path.relative(realRoot(), realpathSync.native(absolute(target)))) || '.'),
    signature: (target) =>
      foldersWithLinks.size > 0 && foldersWithLinks.has(target) ? undefined : signatureOf(absolute(target)),
  };
}

/** The same tree with its listings remembered, so take a new one to see later changes. */
export function withSteadyListings({ list, read, resolve, scan }: FileSource): FileSource {
  return { list: memoize(list), read, resolve, scan };
}

/** One look at the files under `rootDir`. */
export function diskTree(rootDir: string): FileTree {
  return withSteadyListings(liveDiskTree(rootDir));
}
