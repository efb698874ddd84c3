import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { parseDocument } from 'yaml';
import { dpb, scratchDir } from '#core/testing';
import { shopProject, TILL_SQL } from '../../../libs/authoring/test/shop-project.js';
import { startPostgres } from '../../stack/src/postgres.js';
import { pythonEnvironment } from '../../stack/src/python.js';

let bin: string;
beforeAll(async () => {
  bin = await pythonEnvironment('dbt');
});

/** A folder in which every command has to succeed. */
function folder(dir = scratchDir(), url = `duckdb:${path.join(dir, 'warehouse.duckdb')}`) {
  const succeeding = ({ status, stdout, stderr }: { status: number | null; stdout: string; stderr: string }) => {
    expect(status, stdout + stderr).toBe(0);
    return stdout + stderr;
  };
  const options = { cwd: dir, encoding: 'utf8', env: { ...process.env, DPB_CONNECTION_WAREHOUSE: url } } as const;
  return {
    dir,
    dpb: (command: string, ...more: string[]) => succeeding(dpb(dir, [...command.split(' '), ...more])),
    run: (program: string, ...args: string[]) => succeeding(spawnSync(path.join(bin, program), args, options)),
    async query(sql: string) {
      const database = await DuckDBInstance.create(path.join(dir, 'warehouse.duckdb'));
      const connection = await database.connect();
      const rows = (await connection.runAndReadAll(sql)).getRowObjectsJson();
      connection.closeSync();
      database.closeSync();
      return rows;
    },
  };
}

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

test('a product from a dbt project builds the same rows', async () => {
  const profile = 'shop: { target: a, outputs: { a: { type: duckdb, path: warehouse.duckdb } } }\n';
  const project = shopProject().write('profiles.yml', profile);
  const original = folder(project.toDisk());
  const repo = folder();
  for (const each of [original, repo]) await each.query(TILL_SQL);
  repo.dpb('init --orchestrator local --warehouse duckdb');

  const listed = repo.dpb('new --name shop --kind aggregate --owner Finance --from-dbt', original.dir);
  const edit = (table: string, types: Record<number, string>, missing: object[] = []) => {
    expect(listed).toContain(`${table}.yaml: give these columns a 'type'`);
    expect(listed).toContain(`${table}.yaml: add any column`);
    const file = path.join(repo.dir, `data-products/agg_shop/outputs/agg_shop/${table}.yaml`);
    const document = parseDocument(readFileSync(file, 'utf8'));
    for (const [index, type] of Object.entries(types)) document.setIn(['columns', index, 'type'], type);
    for (const column of missing) document.addIn(['columns'], column);
    writeFileSync(file, String(document));
  };
  edit('customers', { 1: 'text', 2: 'text' });
  edit('orders', { 2: 'text', 3: 'numeric(10, 2)' }, [
    { name: 'ordered_on', type: 'date' },
    { name: 'is_big', type: 'boolean' },
  ]);

  // With dbt's catalog, a second import needs no edit at all.
  const before = original.run('dbt', 'build', '--no-use-colors');
  original.run('dbt', 'docs', 'generate', '--no-compile');
  repo.dpb('new --name outlet --kind aggregate --owner Finance --from-dbt', original.dir);

  repo.dpb('generate');
  const after = repo.run('dbt', 'build', '--no-use-colors');
  repo.dpb('validate --strict');
  const tests = (log: string) => Number(/(\d+) data tests/.exec(log)?.[1]);
  expect(tests(after)).toBe(2 * tests(before));
  repo.run('python', 'generated/agg_outlet.py');
  for (const [old, table] of [
    ['customers', 'customers'],
    ['fct_orders', 'orders'],
  ]) {
    const rows = await original.query(`from ${old} order by 1`);
    expect(rows).toHaveLength(3);
    for (const product of ['agg_shop', 'agg_outlet'])
      expect(await repo.query(`from ${product}_private.${table} order by 1`)).toEqual(rows);
  }
  expect(await repo.query('select name from agg_outlet.customers limit 1')).toEqual([{ name: null }]);
  for (const file of Object.keys(project.files))
    expect(readFileSync(path.join(original.dir, file), 'utf8')).toBe(project.read(file));
});
