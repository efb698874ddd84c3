import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { digest } from '../digest.js';
import { CLOCK_TICK_MS } from '../memory/stamps.js';
import { ensureStateDir, STATE_DIR } from '../state.js';
import { CACHED_WORK, type CachedWork } from '../tasks/work.js';
import type { Findings } from './findings.js';
import type { Fingerprint } from './fingerprints.js';

/*
 * Nx hashes only what git tracks, and nothing that a plugin computes. So before each run, every cached task gets a
 * file, its marker, that holds the task's fingerprint and is one of its inputs. It has a fixed name, because Nx walks
 * the disk for each glob over ignored files, which would cost more than all its other hashing.
 */

const MARKERS = `${STATE_DIR}/markers`;
/** The file system's time once the markers of this run stood. */
const MARKED_AT = 'DPB_NX_MARKED_AT';
/** Set to the run's id where a kind of task got no markers. It is an input too, so those tasks cannot be hits. */
const UNMARKED: Readonly<Record<CachedWork, string>> = {
  validate: 'DPB_NX_UNMARKED_VALIDATE',
  generate: 'DPB_NX_UNMARKED_GENERATE',
};

/** A name without glob syntax, that no other marker has where letter case does not count. */
function markerName(work: CachedWork, folder: string): string {
  return `${/^[a-z0-9_]+$/.test(folder) ? folder : `-${digest(folder)}`}.${work}`;
}

export function markerInputs(work: CachedWork, folder: string): NonNullable<TargetConfiguration['inputs']> {
  const fileset = `{workspaceRoot}/${MARKERS}/${markerName(work, folder)}`;
  return [{ fileset, includeIgnored: true }, { env: UNMARKED[work] }];
}

/** The daemon misses a change of content that keeps size and mtime, so each version is dated after the one before. */
function replaceMarker(marker: string, text: string, staging: string): void {
  const before = statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const date = new Date(Math.max(Date.now(), before + CLOCK_TICK_MS));
  writeFileSync(staging, text);
  utimesSync(staging, date, date);
  renameSync(staging, marker);
}

/** They tell the tasks of a run that no marker can be relied on. */
export function unmarkedVariables(runId: string): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.values(UNMARKED).map((variable) => [variable, runId]));
}

/** Returns the variables that tell the run's tasks which markers now stand. */
export function placeMarkers(
  rootDir: string,
  runId: string,
  { folders, fingerprints }: Findings,
  wanted: readonly CachedWork[],
): NodeJS.ProcessEnv {
  const works = wanted.filter((work) => work in fingerprints);
  if (works.length === 0) return {};
  const stateDir = ensureStateDir(rootDir);
  const dir = path.join(rootDir, MARKERS);
  mkdirSync(dir, { recursive: true });
  const unclaimed = new Set(readdirSync(dir));
  const staging = path.join(stateDir, `marker-${process.pid}`);
  for (const folder of folders) {
    for (const work of CACHED_WORK) {
      const name = markerName(work, folder);
      const exists = unclaimed.delete(name);
      const fingerprint = works.includes(work) && fingerprints[work]?.get(folder);
      if (!fingerprint) continue;
      const { value, reusable } = fingerprint;
      const [marker, text] = [`${dir}/${name}`, reusable ? value : `${value} ${runId}`];
      if (!exists || readFileSync(marker, 'utf8') !== text) replaceMarker(marker, text, staging);
    }
  }
  for (const name of unclaimed) rmSync(path.join(dir, name), { recursive: true, force: true });

  const clock = path.join(stateDir, 'last-run');
  writeFileSync(clock, runId);
  return {
    [MARKED_AT]: String(statSync(clock).ctimeMs),
    ...Object.fromEntries(works.map((work) => [UNMARKED[work], ''])),
  };
}

/** How a task's fingerprint, as it runs, compares with the one that Nx has hashed. */
export function compareWithMarker(
  rootDir: string,
  work: CachedWork,
  folder: string,
  { value }: Fingerprint,
): 'same' | 'changed' | 'left-unmarked' | 'never-marked' {
  if (process.env[UNMARKED[work]]) return 'left-unmarked';
  if (process.env[MARKED_AT] === undefined) return 'never-marked';
  const marker = path.join(rootDir, MARKERS, markerName(work, folder));
  const placedAt = (): number => statSync(marker, { throwIfNoEntry: false })?.ctimeMs ?? Number.POSITIVE_INFINITY;
  // A newer one is from a run that started later, and was not what Nx hashed. That may also happen during the read.
  const isOurs = (): boolean => placedAt() <= Number(process.env[MARKED_AT]);
  return isOurs() && readFileSync(marker, 'utf8').startsWith(value) && isOurs() ? 'same' : 'changed';
}
