import type { Tree } from '@nx/devkit';
import { diskTree, type Entry, escapes, type FileTree, joinPath, memoize, normalizePath, sortedBy } from '#core';

/** Nx's tree, which holds what earlier generators have changed. It knows nothing of symlinks, so the disk tells those. */
export function fileTreeOf(tree: Tree): FileTree {
  const disk = diskTree(tree.root);
  return {
    list: memoize((folder) => {
      if (folder !== '.' && (!tree.exists(folder) || tree.isFile(folder))) return undefined;
      const links = new Set(disk.list(folder)?.flatMap(({ name, isLink }) => (isLink ? [name] : [])));
      const entries = tree
        .children(folder)
        .filter((name) => tree.exists(joinPath(folder, name)))
        .map(
          (name): Entry => ({
            name,
            kind: tree.isFile(joinPath(folder, name)) ? 'file' : 'folder',
            isLink: links.has(name),
          }),
        );
      return sortedBy(entries, ({ name }) => name);
    }),
    read: (file, maxBytes = Number.POSITIVE_INFINITY) => {
      if (escapes(file)) return disk.read(file, maxBytes);
      const content = tree.isFile(file) ? tree.read(file) : null;
      return content && content.length > maxBytes ? 'too-large' : (content ?? undefined);
    },
    resolve: (path) => disk.resolve(path) ?? (tree.exists(path) ? normalizePath(path) : undefined),
  };
}
