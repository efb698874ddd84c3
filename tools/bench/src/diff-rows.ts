import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Bench } from './bench.js';
import { validateJob } from './engine-jobs.js';
import { dpbJob } from './measure.js';

const SIZE = 1000;
const SETTINGS = ['user.name=Bench', 'user.email=bench@example.com', 'commit.gpgsign=false', 'gc.auto=0'];

function commitAll(cwd: string): void {
  const git = (...args: string[]): Buffer =>
    execFileSync('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], { cwd });
  git('init', '--quiet', '--initial-branch=main');
  git('add', '--all');
  git('commit', '--quiet', '--no-verify', '--message=Base');
}

/** The dearest change of one file: a column goes from the most read port, so the reach needs the dbt manifest too. */
export function rows(bench: Bench): void {
  const { dir, products } = bench.copyOfRepo(SIZE, 'diff');
  commitAll(dir);
  const mostRead = products.reduce((most, product) => (product.readers.length > most.readers.length ? product : most));
  const file = path.join(dir, mostRead.dir, 'outputs', mostRead.folder, 'table_0.yaml');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/ {2}- name: column_1\n(?: {4}.*\n)+/, ''));
  const label = `\`dpb diff --no-cache\`, a column dropped, ${SIZE.toLocaleString('en')} products`;
  const work = { ...dpbJob(label, dir, 'diff', '--base', 'main', '--no-cache'), exitCode: 1 };
  bench.row({ work, against: validateJob(bench, SIZE), reach: { atMost: 1 } });
}
