import { readFileSync } from 'node:fs';
import path from 'node:path';
import { stageFile, sweepStagedFiles } from '#core';
import { ensureStateDir, STATE_DIR } from '../state.js';
import type { Observation } from './observer.js';

/** Work done earlier. It is still right while its observations hold and the entries that it used keep their versions. */
export interface Entry {
  readonly version: string;
  readonly observations: Observation[];
  readonly uses: readonly (readonly [id: string, version: string])[];
  /** JSON text, so that only the values that are asked for are parsed. */
  readonly value?: string;
}

const FILE = 'memory.json';

/** `basis` stands for what all entries depend on, the code included. Entries of another basis are of no use. */
export function loadEntries(rootDir: string, basis: string): Map<string, Entry> {
  try {
    const stored: { basis: string; entries: [string, Entry][] } = JSON.parse(
      readFileSync(path.join(rootDir, STATE_DIR, FILE), 'utf8'),
    );
    return new Map(stored.basis === basis ? stored.entries : []);
  } catch {
    return new Map();
  }
}

/** The file is replaced whole, so that runs side by side can lose each other's work but never mix it. */
export function saveEntries(rootDir: string, basis: string, entries: ReadonlyMap<string, Entry>): void {
  try {
    const text = JSON.stringify({ basis, entries: [...entries] });
    const stateDir = ensureStateDir(rootDir);
    sweepStagedFiles(stateDir);
    stageFile(path.join(stateDir, FILE), text, false).commit();
  } catch {
    // Without it the next run is slower, and as right.
  }
}
