import { type Entry, type FileTree, isInside, joinPath } from '#core';

/** A tree as it would be with these files deleted, and with the folders that this leaves empty. */
export function withoutFiles(base: FileTree, gone: ReadonlySet<string>): FileTree {
  if (gone.size === 0) return base;
  const isGone = (path: string): boolean =>
    gone.has(path) || ([...gone].some((file) => isInside(path, file)) && remaining(path)?.length === 0);
  const remaining = (folder: string): Entry[] | undefined =>
    base.list(folder)?.filter(({ name }) => !isGone(joinPath(folder, name)));
  return {
    list: (folder) => (isGone(folder) ? undefined : remaining(folder)),
    read: (file, maxBytes) => (gone.has(file) ? undefined : base.read(file, maxBytes)),
    resolve: (path) => (isGone(path) ? undefined : base.resolve(path)),
  };
}
