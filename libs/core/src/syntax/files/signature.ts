import { type Stats, statSync } from 'node:fs';
import type { Signature } from './file-tree.js';

/** The coarsest clock of a file system. Within one tick, a second change might leave a file's times as they are. */
const CLOCK_TICK_MS = 2000;
const ABSENT: Signature = 0;
const QUIETLY = { throwIfNoEntry: false } as const;

const fields = new Float64Array(4);
const words = new Int32Array(fields.buffer);

/** Inode, size and times, hashed to 53 bits. As one number, thousands are stored in a typed array. */
function hashed({ ino, size, ctimeMs, mtimeMs }: Stats): Signature {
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

/** The signature of what a path on disk leads to. A file that has only just changed has none. */
export function signatureOf(location: string): Signature | undefined {
  try {
    const stats = statSync(location, QUIETLY);
    if (stats === undefined) return ABSENT;
    return Math.max(stats.ctimeMs, stats.mtimeMs) + CLOCK_TICK_MS <= Date.now() ? hashed(stats) : undefined;
  } catch {
    return undefined;
  }
}
