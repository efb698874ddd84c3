import { lstatSync, readdirSync, type Stats } from 'node:fs';
import path from 'node:path';
import { memoize } from '#core';

/** What the file system tells of a path without opening it. An equal stamp proves equal content; `null` nothing. */
export type Stamp = number | null;

/** The coarsest clock of a file system. Within it, a second change might leave the times as they are. */
export const CLOCK_TICK_MS = 2000;

const ABSENT = 0;
const DIRECT = 1;
const UNREACHABLE = 2;

/** What `lstat` said of a path. */
export interface Sight {
  readonly status: number;
  /** False where the content may change and leave `status` as it is. */
  readonly isProof: boolean;
}

export interface Stamps {
  readonly rootDir: string;
  /** Every path that was looked at. */
  readonly sights: ReadonlyMap<string, Sight>;
  sightOf(target: string): Sight;
  /** For the content of a file or folder. */
  ofContent(target: string): Stamp;
  /** A symlink's target, even one that is missing for now, changes a listing and leaves the folder's stamp alone. */
  holdsLinks(folder: string): boolean;
  /** For where a path leads. `null` where a symlink may be on the way. */
  ofRoute(target: string): Stamp;
}

const fields = new Float64Array(4);
const words = new Int32Array(fields.buffer);

/** Inode, size and times, hashed to 53 bits. As one number, thousands are stored and compared in a typed array. */
function statusOf({ ino, size, ctimeMs, mtimeMs }: Stats): number {
  fields[0] = ino;
  fields[1] = size;
  fields[2] = ctimeMs;
  fields[3] = mtimeMs;
  let low = 0;
  let high = 0;
  for (let index = 0; index < words.length; index += 1) {
    const word = words[index] as number;
    low = Math.imul(low ^ (low >>> 15) ^ word, 0x9e3779b1);
    high = Math.imul(high ^ (high >>> 13) ^ word, 0x85ebca6b);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** Each path is looked at once, so that its stamp is never newer than anything read from it afterwards. */
export function diskStamps(rootDir: string): Stamps {
  const settled = Date.now() - CLOCK_TICK_MS;
  // Nx starts its processes in the root, and the kernel follows a shorter path sooner.
  const prefix = rootDir === process.cwd() ? '' : `${rootDir}/`;
  const located = (target: string): string => (path.isAbsolute(target) ? target : prefix + target);

  const sights = new Map<string, Sight>();
  const sightOf = memoize((target: string): Sight => {
    try {
      const stats = lstatSync(located(target), { throwIfNoEntry: false });
      if (stats === undefined) return { status: ABSENT, isProof: true };
      const isSettled = Math.max(stats.ctimeMs, stats.mtimeMs) <= settled;
      return { status: statusOf(stats), isProof: isSettled && !stats.isSymbolicLink() };
    } catch {
      return { status: UNREACHABLE, isProof: false };
    }
  }, sights);

  const ofContent = (target: string): Stamp => {
    const { status, isProof } = sightOf(target);
    return isProof ? status : null;
  };

  const ofRoute: Stamps['ofRoute'] = memoize((target: string): Stamp => {
    const parent = path.posix.dirname(target);
    if (parent === target) return DIRECT;
    const own = ofContent(target);
    if (own === null || ofRoute(parent) === null) return null;
    return own === ABSENT ? ABSENT : DIRECT;
  });

  const holdsLinks = memoize((folder: string): boolean => {
    try {
      return readdirSync(located(folder), { withFileTypes: true }).some((entry) => entry.isSymbolicLink());
    } catch {
      return true;
    }
  });

  return { rootDir, sights, sightOf, ofContent, holdsLinks, ofRoute };
}
