import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { pythonEnvironment } from '../src/python.js';
import { ENDLESS, endlessProcesses } from './support/endless.js';
import { orchestrate } from './support/orchestrators.js';
import { start } from './support/processes.js';
import { product, scratchRepo } from './support/repos.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();
const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 100 });

test.each(['SIGKILL', 'SIGTERM'])(
  "after %s, a step's child processes end, and the next run does not wait",
  async (signal) => {
    const orders = { build: { entrypoint: 'src/endless.py:build' } };
    const repo = scratchRepo({
      'datapatchbay.yaml': { orchestrator: 'local', run: { on_failure: 'alerts.py:notify' } },
      'alerts.py': 'def notify(failure):\n    print("told of", failure.step, flush=True)\n',
      ...product('shop', { tables: { orders }, code: { 'src/endless.py': ENDLESS } }),
    });
    await repo.generate();
    const database = await createWarehouse('postgres', repo, { productRoles: ['dp_sa_shop'] });
    const local = await orchestrate('local', repo, database.url());
    const { child, ended } = local.start('sa_shop');
    await eventually(() => expect(endlessProcesses(repo)).toBe(2));
    child.kill(signal);
    expect((await ended).output.includes('told of build_orders')).toBe(signal === 'SIGTERM');
    await eventually(() => expect(endlessProcesses(repo)).toBe(0));

    repo.write({ 'data-products/sa_shop/src/endless.py': 'def build():\n    pass\n' });
    const next = await local.run('sa_shop');
    expect(next.succeeded).toContain('build_orders');
    expect(next.log).not.toContain('Waiting');
  },
);

const SKIPS_SET_ROLE = `import os

import psycopg2


def build():
    with psycopg2.connect(os.environ["DPB_CONNECTION_WAREHOUSE"]) as connection:
        connection.cursor().execute(
            "drop table if exists sa_shop_private.logins; "
            "create table sa_shop_private.logins as select session_user::text as login, %s::text as connection",
            [os.environ["DPB_CONNECTION"]],
        )
`;

test("with build_connection, a build and its rules have only the product's login", async () => {
  const logins = {
    columns: ['login', 'connection'].map((name) => ({ name, type: 'text' })),
    rules: [{ rule: 'sql', sql: "select 1 where session_user <> 'dp_sa_shop'" }],
    build: { entrypoint: 'src/logins.py:build' },
  };
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator: 'local', build_connection: 'dp_{dataproduct}' },
    ...product('shop', {
      port: { access: { readers: ['analysts'] } },
      tables: { logins },
      code: { 'src/logins.py': SKIPS_SET_ROLE },
    }),
  });
  await repo.generate();
  const database = await createWarehouse('postgres', repo, { productRoles: ['dp_sa_shop'], readers: ['analysts'] });
  const python = join(await pythonEnvironment('dbt'), 'python');
  const load = (env) =>
    start(python, ['generated/sa_shop.py'], {
      cwd: repo.root,
      env: { DPB_CONNECTION_WAREHOUSE: database.url(), ...env },
    }).ended;

  expect(await load({})).toMatchObject({ status: 2, output: expect.stringContaining('set DPB_CONNECTION_DP_SA_SHOP') });
  const { status, output } = await load({ DPB_CONNECTION_DP_SA_SHOP: database.url('dp_sa_shop') });
  expect(status, output).toBe(0);
  expect(await database.query('analysts', 'select * from sa_shop.logins')).toEqual([
    { login: 'dp_sa_shop', connection: 'dp_sa_shop' },
  ]);
});
