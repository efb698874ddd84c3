import { lstatSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { memoize } from '#core';

/** What the file system tells of a path without opening it. An equal stamp proves equal content. */
export type Stamp = string | null;

/** The coarsest clock of a file system. Within it, a second change might leave the times as they are. */
export const CLOCK_TICK_MS = 2000;
const ABSENT = 'absent';

export interface Stamps {
  /** For the content of a file or folder. `null` where nothing can be proved. */
  ofContent(target: string): Stamp;
  /** A symlink's target, even one that is missing for now, changes a listing and leaves the folder's stamp alone. */
  holdsLinks(folder: string): boolean;
  /** For where a path leads. `null` where a symlink may be on the way. */
  ofRoute(target: string): Stamp;
}

/** Each path is looked at once, so that its stamp is never newer than anything read from it afterwards. */
export function diskStamps(rootDir: string): Stamps {
  const settled = Date.now() - CLOCK_TICK_MS;
  const located = (target: string): string => (path.isAbsolute(target) ? target : `${rootDir}/${target}`);

  const ofContent = memoize((target: string): Stamp => {
    try {
      const stats = lstatSync(located(target), { throwIfNoEntry: false });
      if (stats === undefined) return ABSENT;
      if (stats.isSymbolicLink() || Math.max(stats.ctimeMs, stats.mtimeMs) > settled) return null;
      return `${stats.ino}:${stats.size}:${Math.floor(stats.ctimeMs)}:${Math.floor(stats.mtimeMs)}`;
    } catch {
      return null;
    }
  });

  const ofRoute: Stamps['ofRoute'] = memoize((target: string): Stamp => {
    const parent = path.posix.dirname(target);
    if (parent === target) return 'direct';
    const own = ofContent(target);
    if (own === null || ofRoute(parent) === null) return null;
    return own === ABSENT ? ABSENT : 'direct';
  });

  const holdsLinks = memoize((folder: string): boolean => {
    try {
      return readdirSync(located(folder), { withFileTypes: true }).some((entry) => entry.isSymbolicLink());
    } catch {
      return true;
    }
  });

  return { ofContent, holdsLinks, ofRoute };
}
