import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT } from '../../scripts/project.js';
import type { Bench, SyntheticRepo } from './bench.js';
import { dpbJob, type Job } from './measure.js';

export function productsLabel(size: number): string {
  return `${size.toLocaleString('en')} products`;
}

export function validateJob(bench: Bench, size: number): Job {
  const label = `\`dpb validate --no-cache\`, ${productsLabel(size)}`;
  return dpbJob(label, bench.repo(size).dir, 'validate', '--no-cache');
}

export function floorJobs(bench: Bench, group: string): (size: number) => Job {
  const script = path.join(bench.folder(`${group}-floor`), 'floor.cjs');
  const entryPoints = [path.join(PROJECT_ROOT, 'tools/bench/src/floor.ts')];
  buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node', packages: 'external' });
  const env = { NODE_PATH: path.join(PROJECT_ROOT, 'node_modules') };
  const label = 'reading and parsing the same files';
  return (size) => ({ label, cwd: bench.repo(size).dir, command: [process.execPath, script], env });
}

/** Waits until the files that were just written are old enough for their signatures to count. */
export function letFilesSettle(): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2100);
}

let edits = 0;

/** Rewords a column of a dbt table that others read. The verdict shows it, as the table's dbt file is then stale. */
export function editTable({ dir, products }: SyntheticRepo): void {
  const product = products.findLast(({ usesDbt, readers }) => usesDbt && readers.length > 0);
  const file = path.join(dir, `${product?.dir}/outputs/${product?.folder}/table_0.yaml`);
  edits += 1;
  writeFileSync(file, readFileSync(file, 'utf8').replace(/in a sentence\d*/, `in a sentence${edits}`));
}

/** As `dbt parse` does when nothing has changed: other bytes, the same models. */
export function rewriteManifest({ dir }: SyntheticRepo): void {
  appendFileSync(path.join(dir, 'target/manifest.json'), '\n');
}

/** Each run starts without a cache, and writes one. */
export function firstRunJob(bench: Bench, size: number): Job {
  const { dir } = bench.repo(size);
  const cacheDir = `${dir}-cache`;
  return {
    ...dpbJob(
      `\`dpb validate\`, ${productsLabel(size)}, writing a new cache`,
      dir,
      'validate',
      '--cache-dir',
      cacheDir,
    ),
    prepare: () => rmSync(cacheDir, { recursive: true, force: true }),
  };
}
