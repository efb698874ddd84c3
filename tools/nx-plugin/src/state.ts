import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';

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
