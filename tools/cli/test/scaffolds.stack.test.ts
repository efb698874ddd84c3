import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { scratchDir } from '#core/testing';
import { startPostgres } from '../../stack/src/postgres.js';
import { pythonEnvironment } from '../../stack/src/python.js';
import { stackFolder } from './support/stack-folder.js';

let bin: string;
beforeAll(async () => {
  bin = await pythonEnvironment('dbt');
});

const folder = (dir?: string, url?: string) => stackFolder(bin, dir, url);

const SAMPLE_ROWS = [
  { id: 1, label: 'first' },
  { id: 2, label: 'second' },
];

function runBothScaffolds(repo: ReturnType<typeof folder>, warehouse: string) {
  repo.dpb(`init --orchestrator local --warehouse ${warehouse}`);
  repo.dpb('new --name order --kind source-aligned --owner Shop');
  repo.dpb('new --name sales --kind aggregate --owner Finance --executor dbt');
  repo.dpb('connect sales sa_order');
  repo.run('dbt', 'parse');
  repo.dpb('validate --strict');
  repo.dpb('generate');
  repo.run('python', 'generated/agg_sales.py', '--upstream');
}

test('what new writes, for Python and for dbt, runs unedited on DuckDB', async () => {
  const repo = folder();
  runBothScaffolds(repo, 'duckdb');
  repo.run('python', 'generated/sa_order.py');
  expect(await repo.query('from sa_order."order" order by id')).toEqual(SAMPLE_ROWS);
  expect(await repo.query('from agg_sales.sales order by id')).toEqual(SAMPLE_ROWS);
});

test('and on Postgres, as the roles of its products', async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const database = await server.createDatabase({ productRoles: ['dp_sa_order', 'dp_agg_sales'], readers: [] });
  runBothScaffolds(folder(scratchDir(), database.url()), 'postgres');
  expect(await database.query('dp_agg_sales', 'select * from sa_order."order" order by id')).toEqual(SAMPLE_ROWS);
  expect(await database.query('dp_agg_sales', 'select * from agg_sales_private.sales order by id')).toEqual(
    SAMPLE_ROWS,
  );
});
