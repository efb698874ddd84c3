import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { PROJECT_ROOT, TestRepo } from '#core/testing';
import { ADMIN, PLATFORM, type PostgresDatabase, startPostgres } from '../../../../tools/stack/src/postgres.js';
import { openSession, PYTHON } from '../../sql/test/session.js';

const server = await startPostgres();
afterAll(() => server.stop());

const ROLES = { productRoles: ['dp_sa_shop', 'dp_sa_mail', 'dp_sa_stats'], readers: ['analyst', 'care'] };
const fromProject = (file: string) => readFileSync(join(PROJECT_ROOT, file), 'utf8');

const BUILD = `import os, psycopg

def build(select):
    table = os.environ["DPB_SCHEMA"] + ".orders"
    with psycopg.connect(os.environ["DPB_CONNECTION_WAREHOUSE"]) as connection:
        connection.execute("set role " + os.environ["DPB_ROLE"])
        connection.execute(f"drop table if exists {table} cascade; create table {table} as {select}")
`;

/** 500 rows of the batch that the test has chosen. An odd batch has one row that breaks an error rule. */
const BATCH = `select case when batch % 2 = 1 and id = 250 then null else id end as id, batch, 'buyer@shop.test'::text as email
  from generate_series(1, 500) as id, public.batch`;

function newRepo() {
  return new TestRepo({
    'datapatchbay.yaml': 'schema_version: 1\norchestrator: local\ndbt: { profiles_dir: . }\n',
    'dbt_project.yml': 'name: shop\nprofile: jaffle_shop\n',
    'profiles.yml': fromProject('profiles.yml'),
    'macros/schema.sql': fromProject('macros/generate_schema_name.sql'),
  });
}

function addProduct(
  repo: TestRepo,
  name: string,
  { executor, select, access, reads = undefined, publish = 'audited' },
) {
  const [folder, dir] = [`sa_${name}`, `data-products/sa_${name}`];
  const write = (file: string, content: object) =>
    repo.write(`${dir}/${file}`, JSON.stringify({ schema_version: 1, ...content }));
  const ports = { inputs: reads && [reads], outputs: [folder] };
  write('dataproduct.yaml', { name, kind: 'source-aligned', owner: 'Shop team', executor, publish, ...ports });
  if (reads) write(`inputs/${reads}/port.yaml`, { from: reads });
  write(`outputs/${folder}/port.yaml`, { access });
  write(`outputs/${folder}/orders.yaml`, {
    name: 'orders',
    columns: [
      { name: 'id', type: 'integer', rules: ['not_null'] },
      { name: 'batch', type: 'integer' },
      { name: 'email', type: 'text', pii: true },
    ],
    build: executor === 'python' ? { entrypoint: 'build.py:build', params: { select } } : undefined,
  });
  return executor === 'python'
    ? repo.write(`${dir}/build.py`, BUILD)
    : repo.write(`${dir}/models/${folder}__orders.sql`, select);
}

async function newDatabase() {
  const database = await server.createDatabase(ROLES);
  await database.execute(
    ADMIN,
    'CREATE TABLE batch AS SELECT 0 AS batch; GRANT SELECT ON batch TO PUBLIC; CREATE SCHEMA bi AUTHORIZATION analyst',
  );
  return database;
}

function run(dir: string, database: PostgresDatabase, folder = 'sa_shop') {
  const env = { ...process.env, DPB_CONNECTION_WAREHOUSE: database.url() };
  return new Promise<{ ok: boolean; log: string }>((resolve) =>
    execFile(PYTHON, [`generated/${folder}.py`], { cwd: dir, env }, (error, _, log) => resolve({ ok: !error, log })),
  );
}

const SUCCEEDED = { ok: true, log: expect.stringContaining('publish_outputs: succeeded') };
const BROKE_THE_RULE = { ok: false, log: expect.stringContaining('not_null') };

// On a busy machine, each start of dbt can take most of a minute.
const PATIENT = { timeout: 40 * 60_000 };

test.each(['python', 'dbt'])('in 20 runs, a reader sees only good loads of a %s table', PATIENT, async (executor) => {
  const database = await newDatabase();
  const repo = addProduct(newRepo(), 'shop', { executor, select: BATCH, access: { readers: ['analyst'] } });
  const dir = repo.generate().toDisk();
  expect(await run(dir, database)).toEqual(SUCCEEDED);
  await database.execute('analyst', 'CREATE VIEW bi.report AS SELECT * FROM sa_shop.orders');

  const reader = openSession(database.url('analyst'));
  onTestFinished(reader.kill);
  const summary = (view: string) =>
    `SELECT count(*) || ' rows, ' || count(id) || ' ids, ' || count(email) || ' emails, batch '
      || string_agg(DISTINCT batch::text, '+') AS text FROM ${view}`;
  const seen = new Set<string>();
  const look = async (view: string) => seen.add((await reader.execute(summary(view)))[0].text);
  const lookTwice = async () => {
    await look('sa_shop.orders');
    // The snapshot is older than the query, as in a tool that reads several tables.
    await reader.execute('BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT pg_sleep(0.03)');
    await look('bi.report');
    await reader.execute('COMMIT');
  };

  for (let batch = 1; batch <= 20; batch++) {
    await database.execute(ADMIN, `UPDATE batch SET batch = ${batch}`);
    const running = run(dir, database);
    do await lookTwice();
    while (!(await Promise.race([running, setTimeout(5)])));
    expect(await running).toEqual(batch % 2 ? BROKE_THE_RULE : SUCCEEDED);
  }
  await lookTwice();
  const goodBatches = Array.from({ length: 11 }, (_, index) => `500 rows, 500 ids, 0 emails, batch ${2 * index}`);
  expect([...seen]).toEqual(goodBatches);
});

test.each(['python', 'dbt'])('a %s product builds from real PII only if it is a PII reader', async (executor) => {
  const database = await newDatabase();
  const access = { readers: [{ product: 'sa_stats' }], pii_readers: [{ product: 'sa_mail' }] };
  const repo = addProduct(newRepo(), 'shop', { executor: 'python', select: BATCH, access });
  const select = `select * from ${executor === 'dbt' ? "{{ source('sa_shop', 'orders') }}" : 'sa_shop.orders'}`;
  for (const name of ['mail', 'stats']) {
    addProduct(repo, name, { executor, select, reads: 'sa_shop', access: { pii_readers: ['care'] } });
  }
  const dir = repo.generate().toDisk();
  for (const folder of ['sa_shop', 'sa_mail', 'sa_stats']) expect(await run(dir, database, folder)).toEqual(SUCCEEDED);
  const emails = (port: string) => database.query('care', `SELECT DISTINCT email FROM ${port}.orders`);
  expect(await emails('sa_mail')).toEqual([{ email: 'buyer@shop.test' }]);
  expect(await emails('sa_stats')).toEqual([{ email: null }]);
});

test('a revocation takes effect in a run whose build fails', async () => {
  const database = await newDatabase();
  const version = (select: string, access: object) =>
    addProduct(newRepo(), 'shop', { executor: 'python', select, access }).generate().toDisk();
  expect(await run(version(BATCH, { readers: ['analyst'], pii_readers: ['care'] }), database)).toEqual(SUCCEEDED);
  const failed = await run(version('select 1 / 0', { readers: ['care'] }), database);
  expect(failed).toEqual({ ok: false, log: expect.stringContaining('division by zero') });
  const emails = (role: string) => database.query(role, 'SELECT DISTINCT email FROM sa_shop.orders');
  await expect(emails('analyst')).rejects.toThrow('permission denied');
  expect(await emails('care')).toEqual([{ email: null }]);
});

test('under publish: direct, a dbt run that fails leaves the port readable and masked', async () => {
  const database = await newDatabase();
  const product = { executor: 'dbt', select: BATCH, access: { readers: ['analyst'] }, publish: 'direct' };
  const dir = addProduct(newRepo(), 'shop', product).generate().toDisk();
  expect(await run(dir, database)).toEqual(SUCCEEDED);
  await database.execute(ADMIN, 'UPDATE batch SET batch = 1');
  expect(await run(dir, database)).toEqual(BROKE_THE_RULE);
  expect(await database.query('analyst', 'SELECT DISTINCT batch, email FROM sa_shop.orders')).toEqual([
    { batch: 1, email: null },
  ]);
});

test('the roles that the docs create are all that a run needs', async () => {
  const database = await server.createDatabase();
  const [name] = database.url().match(/\w+$/);
  const [, sql] = fromProject('docs/access.md').match(/```sql\n(.*?)```/s);
  await database.execute(ADMIN, sql.replaceAll('change me', server.password).replaceAll('analytics', name));
  await database.execute(ADMIN, 'CREATE TABLE batch AS SELECT 0 AS batch; GRANT SELECT ON batch TO PUBLIC');
  const access = { readers: ['analysts'], pii_readers: ['customer_care'] };
  const dir = addProduct(newRepo(), 'jaffle_customers', { executor: 'python', select: BATCH, access })
    .generate()
    .toDisk();

  const { ok, log } = await run(dir, { ...database, url: () => database.url('dpb_platform') }, 'sa_jaffle_customers');
  expect({ ok, log }).toEqual({ ok: true, log: expect.not.stringContaining('WARNING') });
  const emails = (role: string) => database.query(role, 'SELECT DISTINCT email FROM sa_jaffle_customers.orders');
  expect(await emails('dashboards')).toEqual([{ email: null }]);
  expect(await emails('helpdesk')).toEqual([{ email: 'buyer@shop.test' }]);
  await expect(emails(PLATFORM)).rejects.toThrow('permission denied');
});
