import { compareText, type Entry, type FileTree, normalizePath } from '#core';

export type Files = Record<string, string | Buffer>;

export function memoryTree(files: Files): FileTree {
  const folders = new Map<string, Map<string, Entry>>([['.', new Map()]]);
  for (const file of Object.keys(files)) {
    const parts = file.split('/');
    parts.forEach((name, depth) => {
      const folder = parts.slice(0, depth).join('/') || '.';
      const entries = folders.get(folder) ?? new Map();
      folders.set(
        folder,
        entries.set(name, { name, kind: depth === parts.length - 1 ? 'file' : 'folder', isLink: false }),
      );
    });
  }
  return {
    list: (folder) =>
      folders.has(folder)
        ? [...(folders.get(folder)?.values() ?? [])].sort((a, b) => compareText(a.name, b.name))
        : undefined,
    read: (file, maxBytes = Number.POSITIVE_INFINITY) => {
      const content = Object.hasOwn(files, file) ? Buffer.from(files[file]) : undefined;
      return content && content.length > maxBytes ? 'too-large' : content;
    },
    resolve: (path) => (Object.hasOwn(files, path) || folders.has(path) ? normalizePath(path) : undefined),
  };
}
