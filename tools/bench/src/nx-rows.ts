import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_ROOT } from '../../scripts/project.js';
import type { Bench, Row } from './bench.js';
import { type Job, runOnce } from './measure.js';

const SIZE = 1000;
const NX = path.join(PROJECT_ROOT, 'node_modules/nx/dist/bin/nx.js');

/** What Nx itself costs: the same projects, edges and file inputs, with tasks that do nothing and no hook. */
const NOOP_PLUGIN = `
const real = require('datapatchbay/nx');
const [pattern, createNodes] = real.createNodes;
exports.createDependencies = real.createDependencies;
exports.createNodes = [pattern, async (...args) => {
  const results = await createNodes(...args);
  for (const target of results.flatMap(([, { projects }]) => Object.values(projects)).flatMap(({ targets }) => Object.values(targets))) {
    target.executor = 'nx:noop';
    target.inputs = target.inputs.filter((input) => typeof input === 'string');
  }
  return results;
}];
`;

function git(cwd: string, ...args: string[]): void {
  execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], { cwd });
}

function workspace(bench: Bench, name: string, plugin: string): string {
  const { dir } = bench.copyOfRepo(SIZE, name);
  const nxJson = { plugins: [plugin], neverConnectToCloud: true, analytics: false };
  writeFileSync(path.join(dir, 'nx.json'), JSON.stringify(nxJson));
  writeFileSync(path.join(dir, 'package.json'), '{ "name": "bench", "private": true }');
  mkdirSync(path.join(dir, 'node_modules/noop'), { recursive: true });
  writeFileSync(path.join(dir, 'node_modules/noop/index.js'), NOOP_PLUGIN);
  for (const linked of ['nx', '@nx', 'datapatchbay']) {
    symlinkSync(path.join(PROJECT_ROOT, 'node_modules', linked), path.join(dir, 'node_modules', linked), 'junction');
  }
  git(dir, 'init', '--quiet');
  git(dir, 'add', '--all');
  git(dir, 'commit', '--quiet', '--no-gpg-sign', '--message', 'Add the products');
  return dir;
}

function nxJob(label: string, cwd: string, command: string): Job {
  const env = { NX_DAEMON: 'true', NX_CACHE_DIRECTORY: path.join(cwd, '.nx/cache') };
  return { label, cwd, env, command: [process.execPath, NX, ...command.split(' ')] };
}

/** Stops the daemon, and clears Nx's cache and all that the plugin remembers. */
function reset(dir: string): void {
  runOnce(nxJob('nx reset', dir, 'reset'));
}

export function rows(bench: Bench): void {
  const [ours, noop] = [workspace(bench, 'nx', 'datapatchbay/nx'), workspace(bench, 'nx-noop', 'noop')];
  const builtByPython = bench.repo(SIZE).products.findLast(({ usesDbt }) => !usesDbt);
  if (builtByPython === undefined) throw new Error('the repo has no Python product');

  const row = (label: string, command: string, reach: Row['reach'], prepare?: (dir: string) => void): void => {
    const job = (shown: string, dir: string): Job => ({
      ...nxJob(shown, dir, `${command} --output-style=static-failures-only`),
      prepare: () => prepare?.(dir),
    });
    const work = job(`${label}, ${SIZE.toLocaleString('en')} products`, ours);
    bench.row({ work, against: job('the same with `nx:noop`', noop), reach, rounds: prepare === reset ? 3 : 15 });
  };
  const editPrivateFile = (dir: string): void =>
    appendFileSync(path.join(dir, builtByPython.dir, 'dataproduct.yaml'), '# edited\n');

  try {
    row('`nx run-many -t validate`, cold', 'run-many -t validate', { atMost: 1.75 }, reset);
    row('`nx run-many -t validate`, cached', 'run-many -t validate', { atMost: 1.75 });
    row(
      '`nx affected -t validate`, one private edit',
      'affected -t validate --base=HEAD',
      { atMost: 1.5 },
      editPrivateFile,
    );
    row('`nx run <product>:generate`, cached', `run ${builtByPython.folder}:generate`, { atMost: 1.3 });
  } finally {
    for (const dir of [ours, noop]) reset(dir);
  }
}
