import { mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { diskTree, type FileTree } from '#core';
import { digest } from '../digest.js';
import { ensureStateDir, STATE_DIR } from '../state.js';
import type { CachedWork } from '../tasks/work.js';
import type { Fingerprint } from './fingerprints.js';

/*
 * Nx hashes only what git tracks, and nothing that a plugin computes. So before each run, every cached task gets an
 * empty file, its marker, that is named after the task's fingerprint and is one of its inputs. The name carries it
 * because the daemon misses a change of content that keeps size and mtime.
 */

const MARKERS = `${STATE_DIR}/markers`;
/** The file system's time once the markers of this run stood. */
const MARKED_AT = 'DPB_NX_MARKED_AT';
/** Set to the run's id where a kind of task got no markers. It is an input too, so those tasks cannot be hits. */
const UNMARKED: Readonly<Record<CachedWork, string>> = {
  validate: 'DPB_NX_UNMARKED_VALIDATE',
  generate: 'DPB_NX_UNMARKED_GENERATE',
};

/** A name that a glob can hold, and that no other folder has where letter case does not count. */
function dirName(folder: string): string {
  return /^[a-z0-9_]+$/.test(folder) ? folder : `-${digest(folder)}`;
}

function markerDir(folder: string): string {
  return `${MARKERS}/${dirName(folder)}`;
}

function namesIn(files: FileTree, dir: string): string[] {
  return files.list(dir)?.map(({ name }) => name) ?? [];
}

export function markerInputs(work: CachedWork, folder: string): NonNullable<TargetConfiguration['inputs']> {
  const fileset = `{workspaceRoot}/${markerDir(folder)}/${work}-*`;
  return [{ fileset, includeIgnored: true }, { env: UNMARKED[work] }];
}

export interface Marking {
  readonly runId: string;
  readonly files: FileTree;
  readonly folders: readonly string[];
  readonly works: readonly CachedWork[];
  fingerprintOf(work: CachedWork, folder: string): Fingerprint;
}

function markProduct(rootDir: string, folder: string, { runId, works, files, fingerprintOf }: Marking): void {
  const present = namesIn(files, markerDir(folder));
  const dir = path.join(rootDir, markerDir(folder));
  for (const work of works) {
    const { value, reusable } = fingerprintOf(work, folder);
    const marker = reusable ? `${work}-${value}` : `${work}-${value}-${runId}`;
    // The new one comes first: a run beside this one must never hash a task without any marker.
    if (!present.includes(marker)) {
      mkdirSync(dir, { recursive: true });
      writeFileSync(path.join(dir, marker), '');
    }
    for (const name of present) {
      if (name !== marker && name.startsWith(`${work}-`)) rmSync(path.join(dir, name), { force: true });
    }
  }
}

/** Tells the tasks of this run, through their environment, that no marker can be relied on. */
export function leaveUnmarked(runId: string): void {
  for (const variable of Object.values(UNMARKED)) process.env[variable] = runId;
}

export function placeMarkers(rootDir: string, marking: Marking): void {
  const stateDir = ensureStateDir(rootDir);
  const gone = new Set(namesIn(marking.files, MARKERS));
  for (const folder of marking.folders) {
    gone.delete(dirName(folder));
    markProduct(rootDir, folder, marking);
  }
  for (const name of gone) rmSync(path.join(rootDir, MARKERS, name), { recursive: true, force: true });

  const clock = path.join(stateDir, 'last-run');
  writeFileSync(clock, marking.runId);
  process.env[MARKED_AT] = String(statSync(clock).ctimeMs);
  for (const work of marking.works) process.env[UNMARKED[work]] = '';
}

/** How a task's fingerprint, as it runs, compares with the one that Nx has hashed. */
export function compareWithMarker(
  rootDir: string,
  work: CachedWork,
  folder: string,
  { value }: Fingerprint,
): 'safe' | 'changed' | 'never-marked' {
  if (process.env[UNMARKED[work]]) return 'safe';
  if (process.env[MARKED_AT] === undefined) return 'never-marked';
  const dir = path.join(rootDir, markerDir(folder));
  const isOurs = (name: string): boolean => {
    // A newer one is from a run that started later, and was not what Nx hashed.
    const placedAt = statSync(path.join(dir, name), { throwIfNoEntry: false })?.ctimeMs;
    return placedAt !== undefined && placedAt <= Number(process.env[MARKED_AT]);
  };
  const markers = namesIn(diskTree(rootDir), markerDir(folder));
  return markers.some((name) => name.startsWith(`${work}-${value}`) && isOurs(name)) ? 'safe' : 'changed';
}
