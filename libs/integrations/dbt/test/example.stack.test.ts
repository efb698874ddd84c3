import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exampleRepo, PROJECT_ROOT } from '#core/testing';
import { ADMIN, PLATFORM, startPostgres } from '../../../../tools/stack/src/postgres.js';
import { dbt, generate, python, readJson, run, succeeded, validate } from './support/real-dbt.js';

const MANIFEST = 'dbt/manifest.json';

const copyOfExample = (settings = '') => exampleRepo().append('datapatchbay.yaml', settings).toDisk();

test('the committed manifest is what a new parse gives', async () => {
  const dir = copyOfExample();
  rmSync(join(dir, MANIFEST));
  const tsx = join(PROJECT_ROOT, 'node_modules/.bin/tsx');
  succeeded(await run(tsx, [join(PROJECT_ROOT, 'tools/scripts/example-manifest.ts')], dir));
  const read = (root: string) => readFileSync(join(root, MANIFEST), 'utf8');
  expect(read(PROJECT_ROOT), 'run `npm run example:manifest`').toBe(read(dir));
});

test('dbt parses the example without a warning, and builds it on DuckDB', async () => {
  const dir = copyOfExample('orchestrator: local\nwarehouse: duckdb\n');
  expect(validate(dir)).toEqual([]);
  const parse = succeeded(await dbt(dir, ['parse', '--warn-error', '--show-all-deprecations']));
  expect(parse).not.toMatch(/warning|deprecat/i);

  generate(dir);
  expect(succeeded(await python(dir, ['generated/ca_jaffle_loyalty.py', '--upstream']))).not.toContain('WARNING');
  succeeded(await dbt(dir, ['build', '--warn-error']));
  expect(readJson(dir, 'target/run_results.json').results).toHaveLength(15);
});

test("on Postgres, the example's profile logs in by the URL and builds as the product", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const productRoles = ['dp_sa_jaffle_orders', 'dp_sa_jaffle_customers', 'dp_agg_jaffle_sales'];
  const database = await server.createDatabase({ productRoles, readers: ['analysts'] });
  const password = 'p@ss/w:rd%41?';
  await database.execute(ADMIN, `alter role ${PLATFORM} password '${password}'`);
  const url = database.url().replace(server.password, encodeURIComponent(password));

  const dir = copyOfExample('orchestrator: local\n');
  generate(dir);
  const args = ['generated/agg_jaffle_sales.py', '--upstream'];
  expect(succeeded(await python(dir, args, { DPB_CONNECTION_WAREHOUSE: url }))).not.toMatch(/p(@|%40)ss/);

  const owners = "select tablename, tableowner from pg_tables where schemaname = 'agg_jaffle_sales_private' order by 1";
  expect(await database.query(ADMIN, owners)).toEqual(
    ['completed_orders', 'customer_sales', 'daily_sales'].map((tablename) => ({
      tablename,
      tableowner: productRoles[2],
    })),
  );
  const total = 'select sum(revenue) as revenue from agg_jaffle_sales.daily_sales';
  expect(await database.query('analysts', total)).toEqual([{ revenue: 204.75 }]);
});
