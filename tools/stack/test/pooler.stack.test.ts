import { expect, onTestFinished, test } from 'vitest';
import { startPooler } from '../src/pooler.js';
import { ADMIN, PLATFORM } from '../src/postgres.js';
import { OperatedRepo } from './support/operated.js';
import { query } from './support/orchestrators.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();
const ROLE = 'dp_sa_shop';

/** A product whose dbt model notes the role that built it. */
async function behindPooler(mode: 'session' | 'transaction') {
  const database = await createWarehouse('postgres', undefined, { productRoles: [ROLE], readers: ['analysts'] });
  const pooler = await startPooler(database, mode, [PLATFORM, ROLE]);
  onTestFinished(() => pooler.stop());
  const builder = { columns: [{ name: 'role', type: 'text' }], model: 'select current_user::text as role' };
  return {
    pooler,
    repo: new OperatedRepo('postgres', pooler.url()).product('sa_shop', { builder }).generate(),
    builtBy: () => database.execute(ADMIN, 'select role from sa_shop.builder'),
    roleOfNextClient: async () => (await query(pooler.url(), 'select current_user')).flat(2)[0],
  };
}

test('behind a transaction pooler, no role passes to other clients, and dbt needs a login of its own', async () => {
  const { repo, pooler, builtBy, roleOfNextClient } = await behindPooler('transaction');
  const { output } = await repo.start('python', ['generated/_dpb', 'run']);
  expect(await roleOfNextClient(), output).toBe(PLATFORM);
  expect(output).toMatch(/ERROR.*transaction mode.*set build_connection/);

  repo.append('datapatchbay.yaml', 'build_connection: "dp_{dataproduct}"\n').generate();
  await repo.operate(0, 'run', { DPB_CONNECTION_DP_SA_SHOP: pooler.url(ROLE) });
  expect([await builtBy(), await roleOfNextClient()]).toEqual([ROLE, PLATFORM]);
});

test('behind a session pooler, dbt takes the role', async () => {
  const { repo, builtBy, roleOfNextClient } = await behindPooler('session');
  await repo.operate(0, 'run');
  expect([await builtBy(), await roleOfNextClient()]).toEqual([ROLE, PLATFORM]);
});
