import { describe, expect, test } from 'vitest';
import { ORCHESTRATORS, orchestrate, query } from './support/orchestrators.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';

const ALERTS = `import dataclasses
import json


def notify(failure):
    with open("told", "a") as file:
        print(json.dumps(dataclasses.asdict(failure)), file=file)
`;

/** Notes each attempt, and does in it what the file `script` says for that attempt. */
const SCRIPTED = `import os
import time
from pathlib import Path

from sql import build as run


def build():
    with open("attempts", "a") as file:
        print(os.environ.get("DPB_INTERVAL_START"), os.environ.get("DPB_INTERVAL_END"), file=file)
    action = Path("script").read_text().split()[len(Path("attempts").read_text().splitlines()) - 1]
    if action == "hang":
        time.sleep(600)
    if action == "raise":
        raise OSError("the till is down")
    run([f"create or replace table sa_shop_private.orders as select unnest([{action}])::integer as id"])
`;

const lines = (repo, file) => repo.read(file).split('\n').filter(Boolean);
const readBy = (folder) => ({ access: { readers: [{ product: folder }] } });

/** It runs as the environment `night`, whose orchestrator, warehouse, connection and retries are not the repo's own. */
async function platform(name, { retries, ...run }) {
  const columns = [{ name: 'id', type: 'integer', rules: ['not_null', { rule: 'unique', severity: 'warning' }] }];
  const repo = scratchRepo({
    'datapatchbay.yaml': {
      orchestrator: name === 'local' ? 'airflow' : 'local',
      environments: { night: { orchestrator: name, warehouse: 'duckdb', connection: 'night', run: { retries } } },
      monitor: '*/15 * * * *',
      run: { retries: 5, retry_delay: '1s', on_failure: 'alerts.py:notify' },
      contacts: { email: 'data@example.com' },
    },
    'alerts.py': ALERTS,
    ...product('shop', {
      technical_owner: 'Platform team',
      contacts: { slack: '#shop' },
      run,
      schedules: ['0 5 * * *'],
      port: { freshness: '24h', ...readBy('sa_report') },
      tables: {
        orders: { columns, build: { entrypoint: 'src/scripted.py:build' } },
        stores: builtFrom('sa_shop_private', 'stores', 'select 7 as id'),
      },
      code: { 'src/scripted.py': SCRIPTED },
    }),
    ...product('report', { reads: ['sa_shop'], port: readBy('sa_board') }),
    ...product('board', { reads: ['sa_report'] }),
  });
  await repo.generate('--env', 'night');
  const url = `duckdb:${repo.path('shop.duckdb')}`;
  const orchestrator = await orchestrate(name, repo, url, { outputDir: 'generated-night', connection: 'night' });
  const told = () => lines(repo, 'told').map((line) => JSON.parse(line));
  return {
    url,
    async run(script, options = {}) {
      repo.write({ script, attempts: '', told: '' });
      await orchestrator.load();
      return { ...(await orchestrator.run('sa_shop', options)), attempts: lines(repo, 'attempts'), told: told() };
    },
    async monitor() {
      repo.write({ told: '' });
      const { ok, log } = await orchestrator.monitor();
      expect(ok, log).toBe(true);
      return told();
    },
  };
}

const SHOP = {
  product: 'sa_shop',
  owners: ['Shop team', 'Platform team'],
  contacts: { email: 'data@example.com', slack: '#shop' },
  downstream: ['sa_report', 'sa_board'],
};
const NO_INTERVAL = 'None None';

describe.each(ORCHESTRATORS)('under %s', (name) => {
  test('retries, alerts, intervals and the monitor', async () => {
    const { run, monitor, url } = await platform(name, { retries: 1 });
    const late = [{ ...SHOP, step: 'monitor', broken_rules: [expect.stringContaining('sa_shop')] }];
    expect(await monitor(), 'the product never started').toEqual(late);
    expect(await monitor(), 'the owners know').toEqual([]);

    const retried = await run('raise 1,1', { interval: { start: '2027-01-05', end: '2027-01-06T01:00+01:00' } });
    expect(retried, retried.log).toMatchObject({ ok: true, told: [] });
    expect(retried.attempts).toEqual(Array(2).fill('2027-01-05T00:00:00+00:00 2027-01-06T00:00:00+00:00'));
    expect(await monitor(), 'the port is on time').toEqual([]);
    if (name === 'airflow') expect(retried.events).toEqual([{ row_count: 3, row_counts: { orders: 2, stores: 1 } }]);
    if (name === 'dagster') {
      expect(retried.checks).toMatchObject({
        'orders/id_not_null': { passed: true, severity: 'ERROR', count: 0 },
        'orders/id_unique': { passed: false, severity: 'WARN', count: 1 },
        'orders/audit_orders': { passed: false, severity: 'WARN' },
        'stores/audit_stores': { passed: true },
      });
    }

    const broken = await run('null,null,3');
    expect(broken).toMatchObject({ ok: false, failed: ['audit_orders'], attempts: [NO_INTERVAL], retried: [] });
    expect(broken.told).toEqual([
      { ...SHOP, step: 'audit_orders', broken_rules: [expect.stringMatching(/orders\.id: not_null.* 2 /)] },
    ]);
    if (name === 'dagster') expect(broken.checks['orders/id_not_null']).toMatchObject({ passed: false, count: 2 });

    expect(await run('raise raise')).toMatchObject({
      ok: false,
      retried: ['build_orders'],
      told: [{ ...SHOP, step: 'build_orders', broken_rules: [] }],
    });

    const wrong = await run('4', { interval: { start: '2027-02-30', end: '2027-03-05' } });
    expect(wrong).toMatchObject({ ok: false, attempts: [], log: expect.stringContaining('is no ISO 8601 date') });
    expect(await query(url, 'select id from sa_shop.orders')).toEqual([[['1'], ['1']]]);
  });

  test('a step that hangs is stopped', async () => {
    const { run } = await platform(name, { timeout: '15s', retries: 0 });
    const hung = await run('hang');
    expect(hung).toMatchObject({
      ok: false,
      attempts: [NO_INTERVAL],
      failed: expect.arrayContaining(['build_orders']),
    });
    expect(hung.log).toMatch(/run\.timeout|AirflowTaskTimeout/);
    expect(hung.told).toHaveLength(1);
  });
});
