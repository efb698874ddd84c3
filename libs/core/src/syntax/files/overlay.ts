import { posix } from 'node:path';
import { sortedBy } from '../collections.js';
import type { Entry, FileSource, FileTree } from './file-tree.js';
import { joinPath } from './paths.js';
import { scanFile } from './read.js';

/** A tree as it would be with these files written. */
export function overlay(base: FileSource, texts: ReadonlyMap<string, string>): FileSource {
  const added = new Map<string, Map<string, Entry>>();
  for (const file of texts.keys()) {
    for (let path = file; !['.', '..'].includes(posix.basename(path)); path = posix.dirname(path)) {
      const [folder, name] = [posix.dirname(path), posix.basename(path)];
      const entry: Entry = { name, kind: path === file ? 'file' : 'folder', isLink: false };
      added.set(folder, (added.get(folder) ?? new Map()).set(name, entry));
    }
  }
  const isOverlaid = (path: string): boolean => texts.has(path) || added.has(path);
  const resolve = (path: string): string | undefined => {
    const existing = base.resolve(path);
    if (existing !== undefined || !isOverlaid(path)) return existing;
    return path === '.' ? path : joinPath(resolve(posix.dirname(path)) ?? '.', posix.basename(path));
  };
  const overlaid: FileTree = {
    list: (folder) => {
      const [existing, entries] = [base.list(folder), added.get(folder)];
      if (entries === undefined) return existing;
      const byName = new Map([...entries, ...(existing ?? []).map((entry) => [entry.name, entry] as const)]);
      return sortedBy(byName.values(), ({ name }) => name);
    },
    read: (file, maxBytes) => {
      const text = texts.get(file);
      if (text === undefined) return base.read(file, maxBytes);
      return Buffer.byteLength(text) > (maxBytes ?? Number.POSITIVE_INFINITY) ? 'too-large' : Buffer.from(text);
    },
    resolve,
  };
  return {
    ...overlaid,
    scan: (file, maxBytes, onPiece) => scanFile(texts.has(file) ? overlaid : base, file, maxBytes, onPiece),
    signature: (path) => (isOverlaid(path) ? undefined : base.signature?.(path)),
  };
}
