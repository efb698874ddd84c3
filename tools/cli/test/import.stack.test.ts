import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { DPB, dpb, filesBelow, fuzzing, scratchDir } from '#core/testing';
import { randomMoves, randomProject } from '../../../libs/authoring/test/random-project.js';
import { grownShopProject, TILL_SQL } from '../../../libs/authoring/test/shop-project.js';
import { ADMIN, PLATFORM, startPostgres } from '../../stack/src/postgres.js';
import { pythonEnvironment } from '../../stack/src/python.js';
import { stackFolder } from './support/stack-folder.js';
import { followTutorial, tutorialSteps } from './support/tutorial.js';

let bin: string;
beforeAll(async () => {
  bin = await pythonEnvironment('dbt');
});

type Folder = ReturnType<typeof stackFolder>;
const ON_DUCKDB = { type: 'duckdb', path: 'warehouse.duckdb' };
const profile = (output: object) => JSON.stringify({ shop: { target: 'a', outputs: { a: output } } });
const read = ({ dir }: Folder, file: string) => readFileSync(path.join(dir, file), 'utf8');

function build(plain: Folder) {
  plain.run('dbt', 'build');
  plain.run('dbt', 'docs', 'generate', '--no-compile');
}

function check(repo: Folder) {
  repo.dpb('generate');
  repo.run('dbt', 'parse');
  repo.dpb('validate');
}

/** How many of each kind of thing dbt finds. */
function inventory(folder: Folder) {
  const { nodes, unit_tests, exposures } = JSON.parse(read(folder, 'target/manifest.json'));
  const count = (type: string) => Object.keys(nodes).filter((id) => id.startsWith(type)).length;
  return [
    ...['test', 'seed', 'snapshot', 'analysis', 'operation'].map(count),
    ...[unit_tests, exposures].map((all) => Object.keys(all).length),
  ];
}

test('on Postgres, a split builds the same rows, keeps their history, and answers to the old names', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const database = await server.createDatabase({
    productRoles: ['dp_sa_orders', 'dp_agg_finance'],
    readers: ['analysts'],
  });
  const { hostname: host, port, pathname } = new URL(database.url());
  const output = {
    type: 'postgres',
    host,
    port: Number(port),
    user: PLATFORM,
    password: server.password,
    dbname: pathname.slice(1),
    schema: 'old',
  };
  const plain = stackFolder(bin, grownShopProject().write('profiles.yml', profile(output)).toDisk());
  await database.execute(
    PLATFORM,
    `${TILL_SQL}; create schema old; grant usage on schema old to analysts; create schema raw; create table raw.rates (status text, rate int)`,
  );
  build(plain);
  const rows = (table: string, role = ADMIN) => database.query(role, `select * from ${table} order by 1`);
  const moved = {
    'old.order_log': 'sa_orders_analysts.order_log',
    'old.fct_orders': 'sa_orders.fct_orders',
    'old.customers': 'sa_orders_private.customers',
    'history.order_history': 'sa_orders_private.order_history',
    'old.revenue_v2': 'agg_finance.revenue',
  };
  const before = await Promise.all(Object.keys(moved).map((table) => rows(table)));

  const files = filesBelow(plain.dir);
  const repo = stackFolder(bin, scratchDir(), database.url());
  repo.dpb('init --orchestrator local --warehouse postgres');
  const split = ['--owner', 'Data team', '--product', 'finance=path:models/finance', '--product', 'orders', plain.dir];
  expect(repo.dpb('import --dry-run', ...split)).toContain('agg_finance (aggregate, Data team)\n  reads sa_orders');
  expect(existsSync(path.join(repo.dir, 'dbt_project.yml'))).toBe(false);
  repo.dpb('import', ...split);
  expect(filesBelow(plain.dir)).toEqual(files);
  repo.dpb('generate');
  const migrate = (file: string) => database.execute(ADMIN, read(repo, `migration/shop/${file}`));
  for (const file of ['grants.sql', 'history.sql']) await migrate(file);
  await expect(migrate('history.sql')).rejects.toThrow(/already exists/);
  repo.run('python', 'generated/_dpb', 'run');
  repo.run('dbt', 'parse');
  repo.dpb('validate');
  expect(inventory(repo)).toEqual(inventory(plain));
  expect(await Promise.all(Object.values(moved).map((table) => rows(table)))).toEqual(before);

  // From here on, only the copied history knows of the first order.
  await migrate('old-names.sql');
  await database.execute(
    PLATFORM,
    "delete from till.orders where id = 1; insert into till.orders values (4, 2, 'placed', 100, '2024-03-01')",
  );
  repo.run('python', 'generated/_dpb', 'run');
  const ids = async (table: string, role?: string) => (await rows(table, role)).map(({ order_id }) => order_id);
  expect(await ids('old.order_log', 'analysts')).toEqual([1, 2, 3, 4]);
  expect(await ids('history.order_history')).toEqual([1, 2, 3, 4]);
  expect(await ids('old.fct_orders')).toEqual([2, 3, 4]);
  await expect(rows('old.fct_orders', 'analysts')).rejects.toThrow(/permission denied/);
});

test("on DuckDB, the repo's own project becomes products, and a Python model a table", async () => {
  const project = grownShopProject()
    .write(
      'models/finance/largest.py',
      "def model(dbt, session):\n    return dbt.ref('orders').order('amount desc').limit(1)\n",
    )
    .write('profiles.yml', profile(ON_DUCKDB));
  const repo = stackFolder(bin, project.toDisk());
  await repo.query(`${TILL_SQL}; create schema raw; create table raw.rates (status text, rate int)`);
  build(repo);
  repo.dpb('init --orchestrator local --warehouse duckdb');
  repo.dpb('import . --owner Data --product finance=path:models/finance --product orders');
  check(repo);
  repo.run('python', 'generated/_dpb', 'run');
  expect(await repo.query('from agg_finance.largest')).toEqual(await repo.query('from main.largest'));
  for (const file of Object.keys(project.files).filter((each) => /^(models|seeds|snapshots|tests)/.test(each)))
    expect(read(repo, file)).toBe(project.read(file));
});

test("the tutorial's path from a dbt project", () => {
  const dir = scratchDir();
  mkdirSync(`${dir}/node_modules/.bin`, { recursive: true });
  symlinkSync(DPB, `${dir}/node_modules/.bin/dpb`);
  const steps = tutorialSteps('dbt project').filter(({ command }) => !command.startsWith('npm '));
  followTutorial(dir, steps, { ...process.env, PATH: `${bin}${path.delimiter}${process.env.PATH}` });
});

test('a generated project builds the same rows after an import and random moves', { timeout: 3_600_000 }, async () => {
  const property = fc.asyncProperty(
    randomProject,
    randomMoves,
    async ({ project, resolved, product, names }, moves) => {
      project.append('dbt_project.yml', 'profile: shop\n').write('profiles.yml', profile(ON_DUCKDB));
      const [plain, repo] = [stackFolder(bin, project.toDisk()), stackFolder(bin)];
      build(plain);
      repo.dpb('init --orchestrator local --warehouse duckdb');
      repo.dpb('import --owner Data', plain.dir, ...product.flatMap((each) => ['--product', each]));
      for (const { models, to } of moves.map((choose) => choose(names))) {
        const { status, stderr } = dpb(repo.dir, ['move', ...models, '--to', to]);
        if (status !== 0) expect(stderr).toMatch(/circle|already; name another/);
      }
      check(repo);
      repo.run('python', 'generated/_dpb', 'run');
      for (const name of names.filter((each) => resolved[each].config?.materialized !== 'ephemeral')) {
        const [{ table_schema: schema }] = await repo.query(
          `from information_schema.tables where table_name = '${name}' and table_schema like '%_private'`,
        );
        const rows = (folder: Folder, from: unknown) =>
          folder.query(`select id, amount from ${from}.${name} order by id`);
        expect(await rows(repo, schema), name).toEqual(await rows(plain, 'main'));
      }
    },
  );
  await fc.assert(property, { ...fuzzing(1), endOnFailure: true });
});
