import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { stageFile, sweepStagedFiles } from '#core';

/** All that the plugin keeps between runs. `nx reset` clears it. */
export const STATE_DIR = '.nx/workspace-data/datapatchbay';

/** Creates the state folder, which ignores itself in git, and returns its absolute path. */
export function ensureStateDir(rootDir: string): string {
  const stateDir = path.join(rootDir, STATE_DIR);
  const ignoreFile = path.join(stateDir, '.gitignore');
  if (!existsSync(ignoreFile)) {
    mkdirSync(stateDir, { recursive: true });
    writeFileSync(ignoreFile, '*\n');
  }
  return stateDir;
}

export function readState(rootDir: string, name: string): Buffer {
  return readFileSync(path.join(rootDir, STATE_DIR, name));
}

/** The file is replaced whole, so that runs side by side can lose each other's work but never mix it. */
export function saveState(rootDir: string, name: string, content: string | Buffer): void {
  try {
    const stateDir = ensureStateDir(rootDir);
    sweepStagedFiles(stateDir);
    stageFile(path.join(stateDir, name), content, false).commit();
  } catch {
    // The next run is slower, and as right.
  }
}
