import { existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { ORCHESTRATORS, orchestrate, query, rerunOnDagster } from './support/orchestrators.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();
const eventually = (check) => vi.waitFor(check, { timeout: 300_000, interval: 200 });

const ROLES = { productRoles: ['dp_sa_shop', 'dp_sa_direct'], readers: ['analysts'] };
const port = { access: { readers: ['analysts'] } };

const shop = (rawOrders) =>
  product('shop', {
    port,
    tables: {
      raw_orders: builtFrom('sa_shop_private', 'raw_orders', rawOrders),
      orders: builtFrom('sa_shop_private', 'orders', 'select id from sa_shop_private.raw_orders', {
        needs: ['raw_orders'],
      }),
      stores: builtFrom('sa_shop_private', 'stores', 'select 7 as id'),
    },
  });

const direct = (select, options) =>
  product('direct', {
    port,
    publish: 'direct',
    tables: { orders: builtFrom('sa_direct_private', 'orders', select, options) },
  });

const NOTES_REFRESH = `const source = \`def note(repo_root, env, full_refresh):
    (repo_root / "refresh").write_text(str(full_refresh))
\`;
const call = { source, function: 'note', arguments: {} };
const steps = () => [{ id: 'note', tables: ['raw'], needs: [], auditsItself: true, call }];
export default { executors: [{ name: 'notes', usesRuntime: false, steps }] };
`;

describe.each(ORCHESTRATORS)('under %s', (name) => {
  test("a plugin's executor runs, and is told of a full refresh", async () => {
    const repo = scratchRepo({
      'datapatchbay.yaml': { orchestrator: name, warehouse: 'duckdb', executor: 'notes', plugins: ['./notes.mjs'] },
      'notes.mjs': NOTES_REFRESH,
      ...product('shop', { schedules: ['0 5 * * *'] }),
      'data-products/sa_shop/inputs/sa_shop_source_0/raw.yaml': {
        name: 'raw',
        columns: [{ name: 'id', type: 'text' }],
      },
    });
    await repo.generate();
    const orchestrator = await orchestrate(name, repo, (await createWarehouse('duckdb', repo)).url());
    for (const fullRefresh of [true, false]) {
      // Airflow keeps a run's parameters in the DAG object, which a real worker parses anew for each task.
      await orchestrator.load();
      expect(await orchestrator.run('sa_shop', { fullRefresh })).toMatchObject({ ok: true });
      expect(repo.read('refresh').toLowerCase()).toBe(String(fullRefresh));
    }
  });

  test('a failure stops what waits for it, fails the run, and leaves the ports readable', async () => {
    const repo = scratchRepo({
      'datapatchbay.yaml': { orchestrator: name },
      ...shop('select 1 as id'),
      ...direct('select 1 as id'),
    });
    await repo.generate();
    const database = await createWarehouse('postgres', repo, ROLES);
    const orchestrator = await orchestrate(name, repo, database.url());
    const change = async (files) => {
      repo.write(files);
      await repo.generate();
      await orchestrator.load();
    };
    const seen = (view) => database.query('analysts', `select id from ${view}`);
    for (const folder of ['sa_shop', 'sa_direct'])
      expect(await orchestrator.run(folder)).toMatchObject({ ok: true, failed: [] });

    await change({ ...shop('select null::integer as id'), ...direct('select 2 as id', { fail: true }) });
    const audited = await orchestrator.run('sa_shop');
    expect(audited).toMatchObject({
      ok: false,
      failed: ['audit_raw_orders'],
      succeeded: ['apply_access', 'audit_stores', 'build_raw_orders', 'build_stores'],
    });
    expect(audited.log).toContain('not_null');
    expect(await seen('sa_shop.orders')).toEqual([{ id: 1 }]);

    // The build dropped the port's view with its table, and then broke.
    const broken = await orchestrator.run('sa_direct');
    expect(broken).toMatchObject({ ok: false, failed: ['build_orders'] });
    expect(broken.succeeded).not.toContain('publish_outputs');
    expect(await seen('sa_direct.orders')).toEqual([{ id: 2 }]);

    await change(direct('select null::integer as id'));
    expect(await orchestrator.run('sa_direct')).toMatchObject({ ok: false, failed: ['audit_orders'] });
    expect(await seen('sa_direct.orders')).toEqual([{ id: null }]);
  });
});

test('Dagster publishes no port without the audits', async () => {
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator: 'dagster', warehouse: 'duckdb' },
    ...shop('select 1 as id'),
  });
  await repo.generate();
  const url = (await createWarehouse('duckdb', repo)).url();
  const dagster = await orchestrate('dagster', repo, url);
  expect(await dagster.run('sa_shop')).toMatchObject({ ok: true });
  await query(url, 'update sa_shop_private.orders set id = null');

  const alone = await dagster.run('sa_shop', { assets: [['sa_shop']] });
  expect(alone).toMatchObject({ ok: false, failed: ['publish_outputs'] });
  expect(alone.log).toContain('run the job sa_shop');
  expect(await query(url, 'select id from sa_shop.orders')).toEqual([[['1']]]);
});

test('Dagster publishes in a re-execution only if it has the audits too', async () => {
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator: 'dagster', warehouse: 'duckdb' },
    ...product('shop', { tables: { orders: builtFrom('sa_shop_private', 'orders', 'select null::integer as id') } }),
  });
  await repo.generate();
  const url = (await createWarehouse('duckdb', repo)).url();
  const dagster = await orchestrate('dagster', repo, url);
  expect(await dagster.run('sa_shop')).toMatchObject({ ok: false, failed: ['audit_orders'] });

  expect(await rerunOnDagster(repo, url, 'sa_shop__publish_outputs')).toMatchObject({
    status: 1,
    output: expect.stringContaining('this run lacks audit_orders'),
  });
  await expect(query(url, 'select id from sa_shop.orders')).rejects.toThrow('does not exist');

  await query(url, 'update sa_shop_private.orders set id = 1');
  const audited = await rerunOnDagster(repo, url, 'sa_shop__audit_orders', 'sa_shop__publish_outputs');
  expect(audited.status, audited.output).toBe(0);
  expect(await query(url, 'select id from sa_shop.orders')).toEqual([[['1']]]);
});

const WAITS = `import time
from pathlib import Path

from sql import build as run


def build(sql):
    with open("journal", "a") as journal:
        journal.write("start ")
    while not Path("go").exists():
        time.sleep(0.1)
    run(sql)
    with open("journal", "a") as journal:
        journal.write("end ")
`;

function slow(name) {
  const orders = builtFrom(`sa_${name}_private`, 'orders', 'select 1 as id', { entrypoint: 'src/waits.py:build' });
  return product(name, { tables: { orders }, code: { 'src/waits.py': WAITS } });
}

async function expectOneAfterTheOther(repo, startFirst, startSecond, secondLog) {
  const first = startFirst();
  await eventually(() => expect(existsSync(repo.path('journal'))).toBe(true));
  const second = startSecond();
  await eventually(() => expect(`${secondLog()}${repo.read('journal')}`).toMatch(/Waiting for|start start/));
  repo.write({ go: '' });
  for (const run of await Promise.all([first, second])) expect(run.ok, run.log).toBe(true);
  expect(repo.read('journal')).toBe('start end start end ');
}

test.each([
  ['local', 'postgres', 'sa_shop'],
  ['dagster', 'postgres', 'sa_shop'],
  ['local', 'duckdb', 'sa_other'],
])('under %s on %s, a run of %s waits for one of sa_shop', async (name, warehouse, other) => {
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator: name, warehouse },
    ...slow('shop'),
    ...slow('other'),
  });
  await repo.generate();
  const url = (await createWarehouse(warehouse, repo, ROLES)).url();
  const one = await orchestrate(name, repo, url);
  const two = await orchestrate(name, repo, url);
  await expectOneAfterTheOther(
    repo,
    () => one.run('sa_shop'),
    () => two.run(other),
    two.output,
  );
});
