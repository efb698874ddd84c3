import { compareText } from '#core';
import { digestOfJson } from '../digest.js';

/*
 * The hook works out the aggregate's problems anyway. Where it finds none, it says so to the tasks of its run, which
 * spares the aggregate a second look at every file. It is said in the environment, because the aggregate has no marker
 * by which to tell this run's stored findings from an older run's.
 */
const ALL_CLEAR = 'DPB_NX_ALL_CLEAR';

function digestOf(folders: readonly string[]): string {
  return digestOfJson(folders.toSorted(compareText));
}

/** Without `folders`, it withdraws what an outer run may have said. */
export function allClearVariables(folders?: readonly string[]): NodeJS.ProcessEnv {
  return { [ALL_CLEAR]: folders ? digestOf(folders) : '' };
}

/** Whether the hook found no problem between exactly these products. */
export function isAllClear(folders: readonly string[]): boolean {
  return process.env[ALL_CLEAR] === digestOf(folders);
}
