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
import type { Entry, FileTree } from './file-tree.js';
import { toPosix } from './paths.js';

const NOTHING_THERE = new Set(['ENOENT', 'ENOTDIR', 'EISDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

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

function readUpTo(file: string, maxBytes: number): Buffer | 'too-large' | undefined {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  const descriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return undefined;
    if (stats.size > maxBytes) return 'too-large';
    const content = Buffer.allocUnsafe(stats.size);
    let filled = 0;
    while (filled < content.length) {
      const count = readSync(descriptor, content, filled, content.length - filled, filled);
      if (count === 0) return content.subarray(0, filled);
      filled += count;
    }
    return content;
  } finally {
    closeSync(descriptor);
  }
}

/** The files under `rootDir`. Listings are remembered, so take a new tree to see later changes. */
export function diskTree(rootDir: string): FileTree {
  const root = path.resolve(rootDir);
  const realRoot = lazy(() => realpathSync.native(root));
  const absolute = (relative: string): string => (path.isAbsolute(relative) ? relative : `${root}/${relative}`);
  return {
    list: memoize((folder) => {
      const location = absolute(folder);
      return unlessAbsent(folder, () => entriesOf(location, readdirSync(location, { withFileTypes: true })));
    }),
    read: (file, maxBytes = Number.POSITIVE_INFINITY) => unlessAbsent(file, () => readUpTo(absolute(file), maxBytes)),
    resolve: (target) =>
      unlessAbsent(target, () => toPosix(path.relative(realRoot(), realpathSync.native(absolute(target)))) || '.'),
  };
}
