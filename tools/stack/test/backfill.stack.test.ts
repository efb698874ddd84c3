import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { ORCHESTRATORS, orchestrate, query } from './support/orchestrators.js';
import { product, scratchRepo } from './support/repos.js';

const DAYS = ['2027-01-05', '2027-01-06', '2027-01-07', '2027-01-08'];

/** Two sales a day, from before the backfill until after it. One of each two is on the stroke of midnight. */
const SALES = `{{ config(materialized='table', event_time='sold_at') }}
select id::integer as id, timestamp '2027-01-04' + to_hours(12 * id) as sold_at from range(12) as sales (id)`;

const BY_VARS = `{{ config(materialized='incremental', unique_key='id') }}
select * from {{ ref('sales') }}
where sold_at >= '{{ var("dpb_interval_start") }}'::timestamp and sold_at < '{{ var("dpb_interval_end") }}'::timestamp`;

const BY_BATCHES = `{{ config(materialized='incremental', incremental_strategy='microbatch', event_time='sold_at',
  batch_size='day', begin='2027-01-01') }}
select * from {{ ref('sales') }}`;

async function idsAfter(orchestrator, intervals) {
  const columns = [
    { name: 'id', type: 'integer', rules: ['unique'] },
    { name: 'sold_at', type: 'timestamp' },
  ];
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator, warehouse: 'duckdb', executor: 'dbt', dbt: { profiles_dir: '.' } },
    'dbt_project.yml': 'name: shop\nprofile: jaffle_shop\n',
    ...product('shop', {
      tables: { by_vars: { columns }, by_batches: { columns } },
      code: {
        'models/sales.sql': SALES,
        'models/sa_shop__by_vars.sql': BY_VARS,
        'models/sa_shop__by_batches.sql': BY_BATCHES,
      },
    }),
  });
  for (const path of ['macros', 'profiles.yml']) cpSync(join(PROJECT_ROOT, path), repo.path(path), { recursive: true });
  await repo.generate();
  const url = `duckdb:${repo.path('shop.duckdb')}`;
  const { run } = await orchestrate(orchestrator, repo, url);
  for (const [start, end] of intervals) {
    const { ok, log } = await run('sa_shop', { interval: { start, end } });
    expect(ok, log).toBe(true);
  }
  const tables = await query(
    url,
    ...['by_vars', 'by_batches'].map((table) => `select id from sa_shop.${table} order by id`),
  );
  return tables.map((rows) => rows.join(' '));
}

const THREE_DAYS = ['2 3 4 5 6 7', '2 3 4 5 6 7'];

test('three daily runs give the rows of those days', async () => {
  expect(
    await idsAfter(
      'local',
      DAYS.slice(1).map((end, index) => [DAYS[index], end]),
    ),
  ).toEqual(THREE_DAYS);
});

test.each(ORCHESTRATORS)('under %s, one backfill of the three days gives the same rows', async (name) => {
  expect(await idsAfter(name, [[DAYS[0], DAYS[3]]])).toEqual(THREE_DAYS);
});
