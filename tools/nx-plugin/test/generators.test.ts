import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createTree } from '@nx/devkit/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { connect, init, newProduct } from '#authoring';
import { filesBelow, scratchDir, TestRepo } from '#core/testing';
import { dbtProject, parsed } from '../../../libs/authoring/test/parsed.js';
import { author } from '../../../libs/authoring/test/support.js';
import { createProgram } from '../../cli/src/program.js';
import { connectGenerator, initGenerator, productGenerator } from '../src/generators/index.js';
import { workspaceOf } from './support/workspace.js';

const ORDERS = { name: 'orders', kind: 'source-aligned', owner: 'Shop team' };
const SALES = { name: 'sales', kind: 'aggregate', owner: 'Finance team', executor: 'dbt' };
const READ = { reader: 'sales', port: 'sa_orders' };

test('on one tree, before anything is on disk, the generators write what dpb writes', () => {
  const tree = Object.assign(createTree(), { root: '/platform' });
  initGenerator(tree, { github: true });
  for (const product of [ORDERS, SALES]) productGenerator(tree, product);
  connectGenerator(tree, READ);

  const repo = new TestRepo({ '.prettierrc': String(tree.read('.prettierrc')) });
  author(repo, init, { github: true });
  for (const product of [ORDERS, SALES]) author(repo, newProduct, product);
  author(repo, connect, READ);
  expect(Object.fromEntries(tree.listChanges().map((change) => [change.path, String(change.content)]))).toEqual(
    repo.files,
  );
});

test('a generator works on the platform around the folder in which it was started', () => {
  const tree = Object.assign(createTree(), { root: '/workspace' });
  tree.write('platform/datapatchbay.yaml', 'schema_version: 1\n');
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('INIT_CWD', '/workspace');
  expect(() => productGenerator(tree, ORDERS)).toThrow("run the generator in the platform's folder");
  vi.stubEnv('INIT_CWD', '/workspace/platform/docs');
  for (const product of [ORDERS, SALES]) productGenerator(tree, product);
  connectGenerator(tree, READ);
  expect(tree.children('.').sort()).toEqual(['.prettierrc', 'platform']);
  expect(tree.exists('platform/data-products/agg_sales/inputs/sa_orders/port.yaml')).toBe(true);
});

test.each([
  ['init', 'init'],
  ['product', 'new'],
  ['connect', 'connect'],
  ['import', 'import'],
  ['expose', 'expose'],
  ['move', 'move'],
])('the generator %s has the options of dpb %s', (generator, name) => {
  const { properties } = JSON.parse(readFileSync(new URL(`../schemas/${generator}.json`, import.meta.url), 'utf8'));
  const command = createProgram().commands.find((each) => each.name() === name);
  const taken = [
    ...(command?.registeredArguments ?? []).map((each) => each.name()),
    ...(command?.options ?? []).map((each) => each.attributeName()),
  ];
  expect(Object.keys(properties).sort()).toEqual(
    taken.filter((option) => !['json', 'input', 'dryRun'].includes(option)).sort(),
  );
});

test('under real Nx, a product is added, and nothing goes through a symlink that leaves the repo', async () => {
  const workspace = workspaceOf(new TestRepo());
  const added = await workspace.nx(
    'g datapatchbay:product orders --kind source-aligned --owner Shop --technical-owner Platform',
  );
  expect(added.ok, added.output).toBe(true);
  expect(workspace.read('data-products/sa_orders/dataproduct.yaml')).toContain(
    'owner: Shop\ntechnical_owner: Platform',
  );

  const outside = scratchDir();
  symlinkSync(outside, path.join(workspace.dir, '.vscode'));
  expect(await workspace.nx('g datapatchbay:init')).toMatchObject({
    ok: false,
    output: expect.stringContaining('leads out of the repo'),
  });
  expect(readdirSync(outside)).toEqual([]);
});

test('under real Nx, a project is imported, and a model moved', async () => {
  const project = parsed(
    dbtProject({
      'models/a.sql': 'select 1 as id',
      'models/b.sql': "select id from {{ ref('a') }}",
      'models/c.sql': "select id from {{ ref('b') }}",
    }),
  );
  const workspace = workspaceOf(new TestRepo());
  for (const command of [
    `g datapatchbay:import "${project.toDisk()}" --owner Data --product first=a --product second`,
    'g datapatchbay:move b --to first',
  ]) {
    const done = await workspace.nx(command);
    expect(done.ok, done.output).toBe(true);
  }
  expect(workspace.read('data-products/agg_second/models/c.sql')).toContain("source('sa_first', 'b')");
  expect(readdirSync(path.join(workspace.dir, 'data-products/agg_second/models'))).not.toContain('b.sql');
});

function unconnected() {
  const repo = new TestRepo();
  for (const product of [ORDERS, { ...SALES, executor: 'python' }]) author(repo, newProduct, product);
  return repo;
}

test('under real Nx, connect writes what dpb writes, and Nx sees the read', async () => {
  const repo = unconnected();
  const workspace = workspaceOf(repo);
  const connected = await workspace.nx('g datapatchbay:connect sales sa_orders --pii');
  expect(connected.ok, connected.output).toBe(true);

  author(repo, connect, { ...READ, pii: true });
  expect(repo.files).toMatchObject(filesBelow(workspace.dir, ['data-products/**']));
  expect((await workspace.graph()).edges).toContain('agg_sales -> sa_orders');
});

test.each([
  ['init --dbt --github', 'CREATE dbt_project.yml'],
  ['product stock --kind aggregate --owner Shop --executor dbt', 'CREATE data-products/agg_stock/dataproduct.yaml'],
  ['connect sales sa_orders', 'UPDATE data-products/sa_orders/outputs/sa_orders/port.yaml'],
])('under real Nx, %s --dry-run lists its changes and writes nothing', async (command, change) => {
  const workspace = workspaceOf(unconnected());
  const { ok, output } = await workspace.nx(`g datapatchbay:${command} --dry-run`);
  expect({ ok, output }).toEqual({ ok: true, output: expect.stringContaining(change) });
  expect(workspace.git('status', '--porcelain', '--ignored', '--', ':!node_modules', ':!.nx')).toBe('');
});
