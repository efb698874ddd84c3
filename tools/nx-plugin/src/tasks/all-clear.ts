import { compareText } from '#core';
import { digestOfJson } from '../digest.js';

/*
 * The hook works out the aggregate's problems anyway. Where it finds none, it says so to the tasks of its run, which
 * spares the aggregate a second look at every file.
 */
const ALL_CLEAR = 'DPB_NX_ALL_CLEAR';

function digestOf(folders: readonly string[]): string {
  return digestOfJson(folders.toSorted(compareText));
}

/** Without `folders`, it withdraws what an outer run may have said. */
export function noteAllClear(folders?: readonly string[]): void {
  process.env[ALL_CLEAR] = folders ? digestOf(folders) : '';
}

/** Whether the hook found no problem between exactly these products. */
export function isAllClear(folders: readonly string[]): boolean {
  return process.env[ALL_CLEAR] === digestOf(folders);
}
