import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { createTree } from '@nx/devkit/testing';
import { expect, onTestFinished, test } from 'vitest';
import { connect, init, newProduct } from '#authoring';
import { scratchDir, TestRepo } from '#core/testing';
import { author } from '../../../libs/authoring/test/support.js';
import { createProgram } from '../../cli/src/program.js';
import { connectGenerator, initGenerator, productGenerator } from '../src/generators/index.js';
import { Workspace } from './support/workspace.js';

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

test.each([
  ['init', 'init'],
  ['product', 'new'],
  ['connect', 'connect'],
])('the generator %s has the options of dpb %s', (generator, name) => {
  const { properties } = JSON.parse(readFileSync(new URL(`../schemas/${generator}.json`, import.meta.url), 'utf8'));
  const command = createProgram().commands.find((each) => each.name() === name);
  const taken = [
    ...(command?.registeredArguments ?? []).map((each) => each.name()),
    ...(command?.options ?? []).map((each) => each.attributeName()),
  ];
  expect(Object.keys(properties).sort()).toEqual(taken.filter((option) => !['json', 'input'].includes(option)).sort());
});

test('under real Nx, a product is added, and nothing goes through a symlink that leaves the repo', async () => {
  const workspace = new Workspace(new TestRepo());
  onTestFinished(() => workspace.dispose());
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
