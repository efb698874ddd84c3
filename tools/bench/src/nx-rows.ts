import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_ROOT } from '../../scripts/project.js';
import type { Bench, Row } from './bench.js';
import { type Job, runOnce } from './measure.js';
import { BASELINE_FILES } from './nx-baselines.js';
import { writeFiles } from './write-files.js';

const SIZE = Number(process.env.DPB_BENCH_NX_SIZE ?? 1000);
const NX = path.join(PROJECT_ROOT, 'node_modules/nx/dist/bin/nx.js');

function git(cwd: string, ...args: string[]): void {
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd });
}

function workspace(bench: Bench, name: string, plugin: string): string {
  const { dir } = bench.copyOfRepo(SIZE, name);
  const nxJson = { plugins: [plugin], neverConnectToCloud: true, analytics: false };
  writeFileSync(path.join(dir, 'nx.json'), JSON.stringify(nxJson));
  writeFileSync(path.join(dir, 'package.json'), '{ "name": "bench", "private": true }');
  const files = {
    ...BASELINE_FILES,
    'app/project.json': JSON.stringify({ name: 'app', targets: { build: { executor: 'nx:noop' } } }),
  };
  writeFiles(dir, Object.entries(files));
  for (const linked of ['nx', '@nx', 'datapatchbay']) {
    symlinkSync(path.join(PROJECT_ROOT, 'node_modules', linked), path.join(dir, 'node_modules', linked), 'junction');
  }
  git(dir, 'init', '--quiet');
  git(dir, 'add', '--all');
  git(dir, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Add the products');
  return dir;
}

function nxJob(label: string, cwd: string, command: string, daemon = true): Job {
  const env = {
    NX_DAEMON: String(daemon),
    NX_CACHE_DIRECTORY: path.join(cwd, '.nx/cache'),
    ...(!daemon && { CI: 'true' }),
  };
  return { label, cwd, env, command: [process.execPath, NX, ...command.split(' ')] };
}

/** Stops the daemon, and clears Nx's cache and all that the plugin remembers. */
function reset(dir: string): void {
  runOnce(nxJob('nx reset', dir, 'reset'));
}

/** Gives every product's file a new inode and time, and leaves of the caches only the engine's. */
function asFreshClone(dir: string): void {
  const products = path.join(dir, 'data-products');
  cpSync(products, `${products}.copy`, { recursive: true });
  for (const gone of [products, path.join(dir, '.nx')]) rmSync(gone, { recursive: true, force: true });
  renameSync(`${products}.copy`, products);
}

interface NxRow extends Pick<Row, 'rounds'> {
  readonly prepare?: (dir: string) => void;
  readonly daemon?: boolean;
  /** The workspace that is timed, if not the real plugin's. */
  readonly work?: string;
  readonly against?: readonly [label: string, dir: string];
}

export function rows(bench: Bench): void {
  const ours = workspace(bench, 'nx', 'datapatchbay/nx');
  const baseline = (plugin: string): string => workspace(bench, `nx-${plugin}`, plugin);
  const [noop, idle, recorded] = [baseline('noop'), baseline('idle'), baseline('recorded')];
  const builtByPython = bench.repo(SIZE).products.findLast(({ usesDbt }) => !usesDbt);
  if (builtByPython === undefined) throw new Error('the repo has no Python product');

  const row = (label: string, command: string, atMost: number | undefined, options: NxRow = {}): void => {
    const { prepare, daemon, rounds = 7, against = ['the same with `nx:noop`', noop] } = options;
    const job = (shown: string, dir: string): Job => ({
      ...nxJob(shown, dir, `${command} --output-style=static-failures-only`, daemon),
      prepare: () => prepare?.(dir),
    });
    const work = job(`${label}, ${SIZE.toLocaleString('en')} products`, options.work ?? ours);
    bench.row({ work, against: job(...against), reach: atMost === undefined ? undefined : { atMost }, rounds });
  };
  const edit = (dir: string): void =>
    appendFileSync(path.join(dir, builtByPython.dir, 'dataproduct.yaml'), '# edited\n');
  const cloneAndEdit = (dir: string): void => {
    asFreshClone(dir);
    edit(dir);
  };
  const resetAll = (): void => [ours, noop, idle, recorded].forEach(reset);
  const [all, affected] = ['run-many -t validate', 'affected -t validate --base=HEAD'];
  const generate = `run ${builtByPython.folder}:generate`;

  try {
    row('`nx run-many -t validate`, cold', all, 1.5, { prepare: reset, rounds: 3 });
    row('`nx run-many -t validate`, cached', all, 1.5);
    row('The same with an idle plugin', all, undefined, { work: idle });
    row('`nx affected -t validate`, one private edit', affected, 1.4, { prepare: edit });
    row('`nx run <product>:generate`, cached', generate, 1.3);
    row('The same with an idle plugin', generate, undefined, { work: idle });
    row("Another project's task", 'run app:build', 1.15, {
      against: ["the same graph without the plugin's code", recorded],
    });
    resetAll();
    for (const dir of [ours, noop]) runOnce(nxJob('filling the cache', dir, affected, false));
    row("`nx affected -t validate`, one edit, in a fresh clone with the engine's cache", affected, 1.5, {
      prepare: cloneAndEdit,
      daemon: false,
      rounds: 3,
    });
  } finally {
    resetAll();
  }
}
