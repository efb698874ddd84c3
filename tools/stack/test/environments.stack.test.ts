import { expect, test } from 'vitest';
import { DPB } from '../../scripts/project.js';
import { ORCHESTRATORS, orchestrate, query } from './support/orchestrators.js';
import { succeed } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();

const PLACES = "select id, '{{ target.type }}'::text as warehouse from {{ source('sa_shop_private', 'orders') }}";

test.each(ORCHESTRATORS)('under %s, two environments of one checkout run side by side', async (orchestrator) => {
  const repo = scratchRepo();
  await succeed(process.execPath, [DPB, 'init', '--dbt'], { cwd: repo.root });
  const environments = {
    dev: { orchestrator, warehouse: 'duckdb', connection: 'dev' },
    staging: { orchestrator, connection: 'staging' },
  };
  const columns = [
    { name: 'id', type: 'integer' },
    { name: 'warehouse', type: 'text' },
  ];
  repo.write({
    'datapatchbay.yaml': `${repo.read('datapatchbay.yaml')}environments: ${JSON.stringify(environments)}\n`,
    ...product('shop', {
      tables: {
        orders: builtFrom('sa_shop_private', 'orders', 'select 7 as id'),
        places: { columns, build: { executor: 'dbt' } },
      },
      code: { 'models/sa_shop__places.sql': PLACES },
    }),
  });
  for (const name of Object.keys(environments)) await repo.generate('--env', name);

  const seen = ['duckdb', 'postgres'].map(async (warehouse) => {
    const name = warehouse === 'duckdb' ? 'dev' : 'staging';
    const url = (await createWarehouse(warehouse, repo, { productRoles: ['dp_sa_shop'] })).url();
    const { run } = await orchestrate(orchestrator, repo, url, { outputDir: `generated-${name}`, connection: name });
    const { ok, log } = await run('sa_shop');
    expect(ok, log).toBe(true);
    return (await query(url, 'select id, warehouse from sa_shop.places')).flat(2).join(' ');
  });
  expect(await Promise.all(seen)).toEqual(['7 duckdb', '7 postgres']);
});
