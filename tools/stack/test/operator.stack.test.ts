import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { documented, inShell } from '#core/testing';
import { ADMIN, PLATFORM, type PostgresServer, startPostgres } from '../src/postgres.js';
import { CUSTOMERS, OperatedRepo } from './support/operated.js';

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server.stop());

const SUM = { select: 'select cast(sum(id) as integer) as total from {shop}.customers' };
const SCHEMAS =
  "select schema_name from information_schema.schemata where schema_name similar to '%(shop|sales|dpb)%' order by 1";

/** Two products, of two orchestrators that are not installed. */
async function platformOn(warehouse: string, customers = {}, port = {}) {
  const roles = { productRoles: ['dp_sa_shop', 'dp_agg_sales'], readers: ['analysts', 'stranger'] };
  const database = warehouse === 'postgres' ? await server.createDatabase(roles) : undefined;
  const repo = new OperatedRepo(warehouse, database?.url())
    .shop(customers, { port, settings: { orchestrator: 'airflow' } })
    .sales(SUM, { orchestrator: 'dagster' })
    .generate();
  const query = (sql: string) =>
    database ? database.execute(ADMIN, sql) : repo.duckdb(sql.replace(/similar to '%(.*)%'/, "similar to '.*$1.*'"));
  return { repo, query };
}

const outcomes = ({ json }) => json.products.map(({ product, outcome }) => `${product} ${outcome}`);

describe.each(['postgres', 'duckdb'])('on %s', (warehouse) => {
  test('plan changes nothing, is empty after a run, and shows what the repo has changed since', async () => {
    const { repo, query } = await platformOn(warehouse);
    await repo.operate(1, 'plan');
    expect((await repo.operate(0, 'status')).stdout).toContain('sa_shop: no run is recorded');
    expect(existsSync(join(repo.dir, 'warehouse.duckdb'))).toBe(false);
    expect(await query(SCHEMAS)).toBe('');

    expect(outcomes(await repo.operate(0, 'run --json'))).toEqual(['sa_shop succeeded', 'agg_sales succeeded']);
    expect(await query('select total from agg_sales.sales')).toBe('1');
    await repo.operate(0, 'plan');

    const columns = [{ ...CUSTOMERS.columns[0], pii: true }, CUSTOMERS.columns[1], { name: 'city', type: 'text' }];
    const { stdout } = await repo.shop({ columns }).generate().operate(1, 'plan sa_shop');
    expect(stdout).toMatch(/\bid\b/);
    expect(stdout).toContain('city');
    await repo.operate(0, 'apply-access sa_shop');
    expect((await repo.operate(1, 'plan sa_shop')).stdout, 'the mask is applied').not.toMatch(/\bid\b/);

    repo.shop({}, { port: { access: { readers: ['analysts'] } } });
    rmSync(join(repo.dir, 'data-products/agg_sales'), { recursive: true });
    repo.dpb('generate', '--prune');
    expect((await repo.operate(1, 'plan --json')).json.gone).toEqual([{ product: 'agg_sales', ports: ['agg_sales'] }]);
  });

  test('a broken rule stops the readers, and status gives its count, query and rows', async () => {
    const { repo, query } = await platformOn(warehouse, { select: `${CUSTOMERS.select} union all select {ID}, null` });
    await repo.operate(0, 'run sales --upstream', { ID: '2' });
    const failed = await repo.operate(1, 'run sa_shop --downstream --json', { ID: '1' });
    expect(outcomes(failed)).toEqual(['sa_shop failed', 'agg_sales skipped']);

    const [shop, sales] = (await repo.operate(1, 'status --json')).json.products;
    expect([shop.last_run.outcome, sales.ok]).toEqual(['failed', true]);
    expect(shop.ports).toMatchObject([{ port: 'sa_shop', late: false, tables: [{ table: 'customers', rows: 2 }] }]);
    expect(shop.broken_rules).toMatchObject([{ table: 'customers', kind: 'unique', column: 'id', count: 1 }]);
    const [rule] = shop.broken_rules;
    expect(await query(rule.query)).toMatch(/^1\b/);
    expect(await query(`select distinct id from ${rule.kept_in}`)).toBe('1');
    expect(failed.output).toContain(rule.kept_in);
    expect((await repo.operate(1, 'status')).stdout).toContain(rule.kept_in);
    await repo.operate(0, 'status agg_sales');
  });

  test('a sandbox reads an input from itself once it is built there, and is dropped alone', async () => {
    const { repo, query } = await platformOn(warehouse, { select: CUSTOMERS.select.replace('1', '{ID}') });
    await repo.operate(0, 'run', { ID: '1' });
    const [schemas, status] = [await query(SCHEMAS), (await repo.operate(0, 'status --json')).json];
    await repo.operate(0, 'run --sandbox al', { ID: '7' });
    await repo.operate(0, 'run agg_sales', { DPB_SANDBOX: 'al_2' });
    const totals = ['al__', 'al_2__', ''].map((prefix) => `(select total from ${prefix}agg_sales.sales)`);
    expect(await query(`select ${totals.join(', ')}`)).toBe('7|1|1');

    await repo.operate(0, 'drop-sandbox al');
    expect(await query('select total from al_2__agg_sales.sales')).toBe('1');
    await repo.operate(0, 'drop-sandbox al_2');
    expect(await query(SCHEMAS)).toBe(schemas);
    const lastRuns = ({ products }) => products.map((product) => product.last_run);
    expect(lastRuns((await repo.operate(0, 'status --json')).json)).toEqual(lastRuns(status));
  });

  test('a sandbox leaves alone a port that still has the stamp of the first release', async () => {
    const { repo, query } = await platformOn(warehouse);
    await query(`${warehouse === 'postgres' ? `set role ${PLATFORM};` : ''}
      create schema sa_shop;
      create view sa_shop.customers as select 5 as id;
      comment on view sa_shop.customers is 'Managed by datapatchbay for sa_shop.'`);
    await repo.operate(0, 'run sa_shop --sandbox al');
    await repo.operate(0, 'drop-sandbox al');
    expect(await query('select id from sa_shop.customers')).toBe('5');
    await repo.operate(0, 'run sa_shop');
    expect(await query('select id from sa_shop.customers')).toBe('1');
  });
});

test('apply-access takes back a grant that was made by hand, and says so', async () => {
  const { repo, query } = await platformOn('postgres');
  await repo.operate(0, 'run sa_shop');
  await query('grant usage on schema sa_shop to stranger; grant select on sa_shop.customers to stranger');
  const mayRead = () => query("select has_table_privilege('stranger', 'sa_shop.customers', 'select')");
  expect((await repo.operate(1, 'plan sa_shop')).stdout).toContain('stranger');
  expect(await mayRead()).toBe('t');
  expect((await repo.operate(0, 'apply-access sa_shop')).stdout).toContain('stranger');
  expect(await mayRead()).toBe('f');
  await repo.operate(0, 'plan sa_shop');
  const asStranger = { DPB_CONNECTION_WAREHOUSE: repo.env.DPB_CONNECTION_WAREHOUSE.replace(PLATFORM, 'stranger') };
  const schemas = await query(SCHEMAS);
  for (const command of ['status', 'plan', 'apply-access', 'run']) {
    expect((await repo.operate(2, command, asStranger)).output).toContain("connect with the platform's login");
  }
  expect(await query(SCHEMAS)).toBe(schemas);
});

test('status exits 1 for a port that is late', async () => {
  const columns = [...CUSTOMERS.columns, { name: 'seen', type: 'timestamp' }];
  const select = `${CUSTOMERS.select}, timestamp '2020-01-01' as seen`;
  const { repo } = await platformOn('duckdb', { columns, select, freshness_column: 'seen' }, { freshness: '24h' });
  await repo.start('python', ['generated/_dpb', 'run', 'sa_shop']);
  expect((await repo.operate(1, 'status sa_shop')).stdout).toContain('LATE, promised 24h');
});

test('a wrong call is refused before anything is written', async () => {
  const { repo } = await platformOn('duckdb');
  const refusals = {
    'run --sandbx alice': 'unrecognized arguments',
    'run --sand alice': 'unrecognized arguments',
    'run sa_shpo': 'did you mean sa_shop',
    'run --start 2027-02-30 --end 2027-03-01': '2027-02-30',
    'run --start 2027-01-02 --end 2027-01-01': 'must come before',
    'run --start 2027-01-02': 'both a start and an end',
    'run --var days': 'KEY=VALUE',
    'run --select orders': 'none of these products has one',
    'run --sandbox a;b': 'a;b',
    'run --sandbox=': 'sandbox',
    'drop-sandbox %': '%',
    deploy: 'invalid choice',
  };
  for (const [words, cause] of Object.entries(refusals)) {
    expect((await repo.operate(2, `${words} --json`)).json.error, words).toContain(cause);
  }
  expect((await repo.operate(2, 'run', { DPB_CONNECTION_WAREHOUSE: '' })).output).toContain(
    'set DPB_CONNECTION_WAREHOUSE',
  );
  expect((await repo.operate(2, 'run', { DPB_CONNECTION_WAREHOUSE: 'postgresql:///x' })).output).toMatch(/duckdb/i);
  expect(existsSync(join(repo.dir, 'warehouse.duckdb'))).toBe(false);
});

test('an administrator who is no superuser sets a platform up with dpb roles', async () => {
  const database = await server.createDatabase({ readers: ['keeper'] });
  const name = await database.execute(ADMIN, 'select current_database()');
  await database.execute(
    ADMIN,
    `alter role keeper createrole; alter database ${name} owner to keeper; revoke all on database ${name} from public`,
  );
  const [login, reader] = ["night's $roles$ shift", 'Audit-Team'];
  const repo = new OperatedRepo('postgres', database.url(login))
    .append('datapatchbay.yaml', 'conventions: { names: { role: "new-{kind.prefix}_{name}" } }\n')
    .product('sa_shop', { customers: CUSTOMERS }, { port: { access: { readers: [reader] } } })
    .generate();
  const env = { ...process.env, ADMIN_URL: database.url('keeper'), LOGIN: login };
  const roles = documented('operating.md', 'dpb roles').replace('airflow', '"$LOGIN"');
  const password = documented('operating.md', 'psql').replace("airflow'", `"'"$LOGIN"'"'`);
  for (const line of [roles, roles, password])
    inShell(line, { cwd: repo.dir, env, input: `${server.password}\n`.repeat(2) });
  expect((await repo.operate(0, 'run')).output).not.toContain('WARNING');
  expect(await database.execute(ADMIN, `set role "${reader}"; select id, email from sa_shop.customers`)).toBe('1|');
});
