import { expect, test } from 'vitest';
import { AGGREGATE, addProduct, filesOf, PRODUCTS, platform, validating } from './support/platform.js';
import { workspaceOf } from './support/workspace.js';

const [loans, members, usage, board] = ['sa_loans', 'sa_members', 'agg_usage', 'ca_board'].map(filesOf);
const LINEAGE = ['agg_fines -> sa_members', 'agg_usage -> sa_loans', 'ca_board -> agg_usage'];

test('each product is a project with tags and metadata, and the edges are the lineage', async () => {
  const { nodes, edges } = await workspaceOf(platform().replace(loans.table, 'pii: false', 'pii: true')).graph();
  expect(Object.keys(nodes).sort()).toEqual([...PRODUCTS, 'data-products'].sort());
  expect(edges).toEqual(LINEAGE);
  expect(nodes.sa_loans.data).toMatchObject({
    root: loans.dir,
    tags: ['kind:source-aligned', 'domain:lending', 'pii'],
    metadata: {
      description: 'All about sa_loans',
      owner: 'Lending desk',
      technologies: ['python', 'airflow', 'postgres'],
    },
  });
  expect(nodes.agg_usage.data.tags).toEqual(['kind:aggregate', 'domain:lending']);
  expect(Object.keys(nodes.sa_loans.data.targets)).toEqual(['validate', 'generate']);
});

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
  expect([ok, ran]).toEqual([true, ['dpb-data-products:generate-dbt', 'usage:generate']]);
});

test('affected selects the aggregate for the dbt project and its macros, and nothing for other files', async () => {
  const repo = platform().move('macros', 'sql/macros').append('dbt_project.yml', 'macro-paths: [sql/macros]\n');
  const workspace = workspaceOf(repo, { daemon: true });
  const affected = async () => {
    const { ran, hits } = await workspace.nx('affected -t validate --base=HEAD');
    workspace.revert();
    return [...ran, ...hits];
  };
  workspace.write('README.md', 'Hello\n');
  expect(await affected()).toEqual([]);
  workspace.write('sql/macros/other.sql', '\n');
  expect(await affected()).toEqual([AGGREGATE]);
  workspace.append('dbt_project.yml', '# a note\n');
  expect(await affected()).toEqual([AGGREGATE]);
});

test('folders with glob characters in the root file are hashed and written as they are', async () => {
  const repo = addProduct(platform().remove('data-products').remove('dbt_project.yml'), 'sa_loans')
    .move('data-products', 'data (eu)/[products]')
    .append('datapatchbay.yaml', 'products_dir: data (eu)/[products]\noutput_dir: out [1]\n')
    .write('out 1/sa_loans.py', 'mine');
  const workspace = workspaceOf(repo);
  workspace.append('data (eu)/[products]/sa_loans/src/build.py', '# edited\n');
  const run = await workspace.nx('affected -t validate generate --base=HEAD');
  expect(run).toMatchObject({ ok: true, ran: [AGGREGATE, 'sa_loans:generate', 'sa_loans:validate'] });
  expect((await workspace.dpb('generate --check')).ok).toBe(true);
  expect(workspace.read('out 1/sa_loans.py')).toBe('mine');
});
