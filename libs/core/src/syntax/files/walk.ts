import type { Entry, FileTree } from './file-tree.js';
import { isInside, joinPath } from './paths.js';

export function visibleEntries(files: FileTree, folder: string): Entry[] {
  return (files.list(folder) ?? []).filter(({ name }) => !name.startsWith('.'));
}

/** Every file below a folder, apart from hidden ones. Linked folders are not entered: they may loop or lead away. */
export function walkFiles(files: FileTree, folder: string): string[] {
  return visibleEntries(files, folder).flatMap(({ name, kind, isLink }) => {
    if (kind === 'file') return [joinPath(folder, name)];
    return isLink ? [] : walkFiles(files, joinPath(folder, name));
  });
}

/** Whether a path below `folder` ends up outside it once symlinks are followed. */
export function leadsOutOf(files: FileTree, folder: string, target: string): boolean {
  const [realFolder, realTarget] = [files.resolve(folder), files.resolve(target)];
  return realFolder !== undefined && realTarget !== undefined && !isInside(realFolder, realTarget);
}

/** Looks for a file by its listings, so that letter case counts on every file system. */
export function findFile(files: FileTree, folder: string, relative: string): 'found' | 'absent' | 'linked-out' {
  let reached = folder;
  let entry: Entry | undefined;
  let linked = false;
  for (const part of relative.split('/')) {
    entry = files.list(reached)?.find(({ name }) => name === part);
    if (entry === undefined) return 'absent';
    linked ||= entry.isLink;
    reached = joinPath(reached, part);
  }
  if (entry?.kind !== 'file') return 'absent';
  return linked && leadsOutOf(files, folder, reached) ? 'linked-out' : 'found';
}
