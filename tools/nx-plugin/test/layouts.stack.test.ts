import fs from 'node:fs';
import { expect, test } from 'vitest';
import { TestRepo } from '#core/testing';
import {
  AGGREGATE,
  addProduct,
  filesOf,
  MANIFEST,
  PRODUCTS,
  platform,
  RUNTIME,
  validating,
} from './support/platform.js';
import { NX_JSON, workspaceOf } from './support/workspace.js';

const [loans, members, usage, board] = ['sa_loans', 'sa_members', 'agg_usage', 'ca_board'].map(filesOf);
const LINEAGE = ['agg_fines -> sa_members', 'agg_usage -> sa_loans', 'ca_board -> agg_usage'];

test('the graph builds with broken YAML, a cycle, a doubled name, a dangling input and odd folders', async () => {
  const repo = platform()
    .append(members.product, 'a: [\n')
    .write(`${loans.dir}/inputs/ca_board/port.yaml`, 'schema_version: 1\nfrom: ca_board\n')
    .write(`${board.dir}/inputs/sa_gone/port.yaml`, 'schema_version: 1\nfrom: sa_gone\n')
    .write('data-products/agg_usage (copy) [1]/dataproduct.yml', platform().read(usage.product))
    .write('data-products/data-products/dataproduct.yaml', '')
    .write('data-products/.hidden/dataproduct.yaml', '')
    .write('examples/sa_loans/dataproduct.yaml', '')
    .write('data-products/sa_bare/outputs/sa_bare/port.yaml', 'schema_version: 1\n');
  const workspace = workspaceOf(repo);
  const { nodes, edges } = await workspace.graph();
  expect(Object.keys(nodes).sort()).toEqual(
    [...PRODUCTS, 'agg_usage (copy) [1]', 'data-products', 'dpb-data-products'].sort(),
  );
  expect(edges).toEqual([...LINEAGE, 'sa_loans -> ca_board']);
  expect((await workspace.nx('run-many -t validate')).problems).toEqual((await workspace.dpb('validate')).problems);
});

test('a broken or missing root file keeps the projects, and fails every task', async () => {
  const workspace = workspaceOf(platform());
  workspace.write('datapatchbay.yaml', 'schema_version: [\n');
  expect((await workspace.nx('affected -t validate --base=HEAD')).failed).toEqual(validating(...PRODUCTS));
  workspace.remove('datapatchbay.yaml');
  expect((await workspace.nx('affected -t validate --base=HEAD')).failed).toEqual(validating(...PRODUCTS));
});

test("products live beside a user's projects of the same names, and under names that the user gave them", async () => {
  const repo = platform()
    .write('apps/loans/project.json', '{ "name": "sa_loans" } // an app')
    .write('package.json', '{ "name": "data-products", "nx": {} }')
    .write(`${usage.dir}/project.json`, '{ "name": "usage" }')
    .write(`${board.dir}/inputs/.gitignore`, '*\n');
  const workspace = workspaceOf(repo);
  expect((await workspace.graph()).edges).toEqual([
    'agg_fines -> sa_members',
    'ca_board -> usage',
    'usage -> dpb-sa_loans',
  ]);
  const { ok, ran } = await workspace.nx('run usage:generate');
  expect([ok, ran]).toEqual([true, ['dpb-data-products:generate-dbt', `dpb-${RUNTIME}`, 'usage:generate']]);
});

test('folders with glob characters in the root file are hashed and written as they are', async () => {
  const repo = addProduct(platform().remove('data-products').remove('dbt_project.yml'), 'sa_loans')
    .move('data-products', 'data (eu)/[products]')
    .append('datapatchbay.yaml', 'products_dir: data (eu)/[products]\noutput_dir: out [1]\n')
    .write('out 1/sa_loans.py', 'mine');
  const workspace = workspaceOf(repo);
  workspace.append('data (eu)/[products]/sa_loans/src/build.py', '# edited\n');
  const run = await workspace.nx('affected -t validate generate --base=HEAD');
  expect(run).toMatchObject({ ok: true, ran: [RUNTIME, AGGREGATE, 'sa_loans:generate', 'sa_loans:validate'] });
  expect((await workspace.dpb('generate --check')).ok).toBe(true);
  expect(workspace.read('out 1/sa_loans.py')).toBe('mine');
});

const AFFECTED = 'affected -t validate --base=HEAD';
const inFolder = (folder: string) =>
  Object.entries(platform().files).map(([file, text]) => [`${folder}/${file}`, text]);

test('two platforms in subfolders are checked and generated apart', async () => {
  const workspace = workspaceOf(new TestRepo(Object.fromEntries([...inFolder('eu'), ...inFolder("us (it's new)")])));
  expect(await workspace.nx('run-many -t validate generate -p ca_board tag:kind:source-aligned')).toMatchObject({
    ok: true,
  });
  expect(workspace.read(`us (it's new)/${loans.pipeline}`)).toBe(workspace.read(`eu/${loans.pipeline}`));
  workspace.commit();
  workspace.append(`us (it's new)/${board.product}`, 'ownr: nobody\n');
  expect(await workspace.nx(AFFECTED)).toMatchObject({
    failed: ['us-it-s-new-ca_board:validate', `us-it-s-new-${AGGREGATE}`],
    output: expect.stringContaining(`us (it's new)/${board.product}:10`),
  });
});

test.for([true, false])('what Nx ignores hides no error, daemon %s', async (daemon) => {
  const files = { ...Object.fromEntries(inFolder('eu')), '.nxignore': '*.draft.yaml\n' };
  const workspace = workspaceOf(new TestRepo(files), { daemon });
  expect(await workspace.nx(AFFECTED)).toMatchObject({ ok: true });
  workspace.write(`eu/${loans.table.replace('.yaml', '.draft.yaml')}`, 'colour: red\n');
  workspace.commit();
  expect(await workspace.nx('affected -t validate --base=HEAD~')).toMatchObject({
    ok: false,
    output: expect.stringContaining('.nxignore:1: "*.draft.yaml" hides eu/data-products/'),
  });
  if (daemon) return;
  expect(await workspace.nx('affected:test --target=validate --base=HEAD~')).toMatchObject({ ok: false });
  workspace.write('.nxignore', 'data-products\n');
  expect(await workspace.nx('run-many -t validate')).toMatchObject({ failed: [AGGREGATE] });
});

test('a symlinked product is a project, and a symlinked root file is seen', async () => {
  const workspace = workspaceOf(platform().move(loans.dir, 'teams/loans').move('datapatchbay.yaml', 'teams/root.yaml'));
  fs.symlinkSync('../teams/loans', workspace.path(loans.dir));
  fs.symlinkSync('teams/root.yaml', workspace.path('datapatchbay.yaml'));
  workspace.commit();
  expect(await workspace.nx('run-many -t validate')).toMatchObject({ ok: true, ran: validating(...PRODUCTS) });
  workspace.append(loans.table, 'colour: red\n');
  expect(await workspace.nx(AFFECTED)).toMatchObject({ failed: validating('sa_loans') });
  workspace.revert();
  workspace.append('teams/root.yaml', 'colour: red\n');
  expect(await workspace.nx(AFFECTED)).toMatchObject({ failed: validating(...PRODUCTS) });
});

test("a product's own validate script hides no error", async () => {
  const own = { name: 'sa_loans', targets: { validate: { command: 'echo mine' } } };
  const workspace = workspaceOf(platform().write(`${loans.dir}/project.json`, JSON.stringify(own)));
  workspace.append(loans.privateTable, 'colour: red\n');
  expect(await workspace.nx(AFFECTED)).toMatchObject({ ran: validating('sa_loans'), failed: [AGGREGATE] });
});

test.for([true, false])('targetDefaults hide no error and touch no other command, daemon %s', async (daemon) => {
  const app = { name: 'app', targets: { build: { command: 'echo built' } } };
  const workspace = workspaceOf(platform().write('app/project.json', JSON.stringify(app)), { daemon });
  const configure = (targetDefaults: object) => {
    workspace.write('nx.json', JSON.stringify({ ...NX_JSON, targetDefaults }));
    workspace.commit();
  };
  const validate = { cache: true, inputs: ['{projectRoot}/**/*.ts'] };
  configure({ validate });
  const refused = { ok: false, output: expect.stringContaining('add "datapatchbay:task": {} to targetDefaults') };
  expect(await workspace.nx(AFFECTED)).toMatchObject(refused);
  expect(await workspace.nx('run sa_loans:validate')).toMatchObject(refused);
  expect(await workspace.nx('run-many -t build')).toMatchObject({ ok: true });
  // The daemon now has the graph, and starts the plugin anew for its hook alone.
  expect(await workspace.nx(AFFECTED)).toMatchObject(refused);

  configure({ validate, 'datapatchbay:task': {} });
  expect(await workspace.nx(`run ${AGGREGATE}`)).toMatchObject({ ok: true });
  configure({ validate: { cache: true } });
  expect(await workspace.nx(`run ${AGGREGATE}`)).toMatchObject({ ok: true });
  workspace.remove(MANIFEST);
  expect(await workspace.nx(`run ${AGGREGATE}`)).toMatchObject({ failed: [AGGREGATE] });
});
