import { posix } from 'node:path';
import { type Entry, type FileTree, groupBy, isInside, joinPath, lazy, memoize, sortedBy } from '#core';
import { blobsOf, isBlob } from './blobs.js';
import type { Git } from './git.js';
import { type GitEntry, listCommit } from './listing.js';

const MOST_LINKS = 40;
const LARGEST_SHARED_FILE = 2 ** 22;
const TOP: GitEntry = { path: '.', kind: 'folder', id: '' };

/** A folder of a commit, read from git's objects. Neither a checkout nor the index is involved. */
export interface CommitTree extends FileTree {
  /** Whether the working tree has the same file at this path. */
  isUnchanged(file: string): boolean;
  /** Gets many files with one git process, instead of one for each. */
  prefetch(files: readonly string[]): void;
  /** The submodules, and the symlinks that lead out of the commit, among the paths that matter. */
  deadEnds(matters: (path: string) => boolean): string[];
}

function indexOf(entries: readonly GitEntry[]) {
  return {
    entries,
    byPath: new Map([TOP, ...entries].map((entry) => [entry.path, entry])),
    byFolder: groupBy(entries, ({ path }) => posix.dirname(path)),
  };
}

/** `root` is the folder's path in the commit. Files that `working` has unchanged are read from there. */
export function commitTree(git: Git, commit: string, root: string, working: FileTree): CommitTree {
  const blobs = blobsOf(git);
  const inside = indexOf(listCommit(git, commit, root));
  // The rest of a large repository is listed only if a symlink leads there.
  const everything = lazy(() => indexOf(listCommit(git, commit, '.')));
  const indexFor = (path: string) => (isInside(root, path) ? inside : everything());
  const relative = (path: string): string => posix.relative(`/${root}`, `/${path}`) || '.';

  const follow = (from: string, path: string, links = 0): GitEntry | undefined => {
    if (path.startsWith('/') || links > MOST_LINKS) return undefined;
    let reached = indexFor(from).byPath.get(from);
    for (const part of path.split('/')) {
      if (reached?.kind !== 'folder') return undefined;
      const folder = reached.path;
      const next = posix.join(folder, part);
      reached = indexFor(next).byPath.get(next);
      if (reached?.kind === 'link') reached = follow(folder, blobs.read(reached.id).toString(), links + 1);
    }
    return reached?.kind === 'submodule' ? undefined : reached;
  };
  const find = (path: string): GitEntry | undefined => {
    const direct = inside.byPath.get(joinPath(root, path));
    return direct?.kind === 'file' || direct?.kind === 'folder' ? direct : follow(root, path);
  };
  const idOf = (file: string): string | undefined => {
    const entry = find(file);
    return entry?.kind === 'file' ? entry.id : undefined;
  };
  const unchangedContent = memoize((file: string): Buffer | undefined => {
    const id = idOf(file);
    const content = id && working.read(file, LARGEST_SHARED_FILE);
    return id && Buffer.isBuffer(content) && isBlob(id, content) ? content : undefined;
  });
  const entryOf = (entry: GitEntry): Entry[] => {
    const [name, isLink] = [posix.basename(entry.path), entry.kind === 'link'];
    const { kind } = (isLink && follow(posix.dirname(entry.path), name)) || entry;
    return kind === 'file' || kind === 'folder' ? [{ name, kind, isLink }] : [];
  };

  return {
    list: memoize((folder) => {
      const found = find(folder);
      if (found?.kind !== 'folder') return undefined;
      return sortedBy((indexFor(found.path).byFolder.get(found.path) ?? []).flatMap(entryOf), ({ name }) => name);
    }),
    read: (file, maxBytes = Number.POSITIVE_INFINITY) => {
      const id = idOf(file);
      const content = id === undefined ? undefined : (unchangedContent(file) ?? blobs.read(id));
      return content && content.length > maxBytes ? 'too-large' : content;
    },
    resolve: (path) => {
      const found = find(path);
      return found && relative(found.path);
    },
    isUnchanged: (file) => unchangedContent(file) !== undefined,
    prefetch: (files) => blobs.fetch(files.flatMap((file) => (unchangedContent(file) ? [] : (idOf(file) ?? [])))),
    deadEnds: (matters) =>
      inside.entries
        .filter(({ kind }) => kind === 'link' || kind === 'submodule')
        .map(({ path }) => relative(path))
        .filter((path) => matters(path) && find(path) === undefined),
  };
}
