import { type SpawnSyncOptions, spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = fileURLToPath(new URL('../../../..', import.meta.url));
export const DPB = `${PROJECT_ROOT}dist/dpb.js`;

/** Runs the built command. */
export function dpb(cwd: string, args: string[], options: SpawnSyncOptions = {}) {
  return spawnSync(process.execPath, [DPB, ...args], { maxBuffer: 2 ** 30, ...options, cwd, encoding: 'utf8' });
}

/** Seeded, and quick unless DPB_FUZZ_RUNS asks for more. */
export function fuzzing(quickRuns = 1000) {
  return { seed: Number(process.env.DPB_FUZZ_SEED ?? 1), numRuns: Number(process.env.DPB_FUZZ_RUNS ?? quickRuns) };
}
