import path, { posix } from 'node:path';
import type { Tree } from '@nx/devkit';
import { diskTree, type Entry, escapes, type FileTree, memoize, normalizePath, sortedBy } from '#core';

/**
 * A platform's part of Nx's tree, which holds what earlier generators have changed. That tree knows nothing of
 * symlinks, so the disk tells those.
 */
export function fileTreeOf(tree: Tree, platform: string): FileTree {
  const disk = diskTree(path.join(tree.root, platform));
  const inTree = (...parts: string[]): string => posix.join(platform, ...parts);
  return {
    list: memoize((folder) => {
      if (folder !== '.' && (!tree.exists(inTree(folder)) || tree.isFile(inTree(folder)))) return undefined;
      const links = new Set(disk.list(folder)?.flatMap(({ name, isLink }) => (isLink ? [name] : [])));
      const entries = tree
        .children(inTree(folder))
        .filter((name) => tree.exists(inTree(folder, name)))
        .map(
          (name): Entry => ({
            name,
            kind: tree.isFile(inTree(folder, name)) ? 'file' : 'folder',
            isLink: links.has(name),
          }),
        );
      return sortedBy(entries, ({ name }) => name);
    }),
    read: (file, maxBytes = Number.POSITIVE_INFINITY) => {
      if (path.isAbsolute(file) || escapes(inTree(file))) return disk.read(file, maxBytes);
      const content = tree.isFile(inTree(file)) ? tree.read(inTree(file)) : null;
      return content && content.length > maxBytes ? 'too-large' : (content ?? undefined);
    },
    resolve: (target) => disk.resolve(target) ?? (tree.exists(inTree(target)) ? normalizePath(target) : undefined),
  };
}
