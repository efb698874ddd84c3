import { chmodSync, mkdirSync, readdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { errorCode } from '../../syntax/error.js';

// The name tells a later run that the file is ours, and whether its writer still lives.
const STAGED = /^\.dpb-(\d+)-\d+\.tmp$/;

let staged = 0;

/** A file's new content, complete on disk beside it. */
export interface StagedFile {
  commit(): void;
  discard(): void;
}

/** `durable` also waits for the disk, which is worth it for content that cannot be generated again. */
export function stageFile(target: string, content: string | Buffer, durable: boolean): StagedFile {
  staged += 1;
  const temporary = path.join(path.dirname(target), `.dpb-${process.pid}-${staged}.tmp`);
  const discard = (): void => rmSync(temporary, { force: true });
  mkdirSync(path.dirname(target), { recursive: true });
  try {
    discard();
    writeFileSync(temporary, content, { flag: 'wx', flush: durable });
    const existing = statSync(target, { throwIfNoEntry: false });
    if (existing) chmodSync(temporary, existing.mode);
  } catch (cause) {
    discard();
    throw cause;
  }
  return { commit: () => renameSync(temporary, target), discard };
}

function isRunning(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (cause) {
    return errorCode(cause) === 'EPERM';
  }
}

/** Removes what a killed run had staged in a folder. */
export function sweepStagedFiles(folder: string): void {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const name of readdirSync(folder)) {
    const pid = STAGED.exec(name)?.[1];
    if (pid !== undefined && !isRunning(Number(pid))) rmSync(path.join(folder, name), { force: true });
  }
}
