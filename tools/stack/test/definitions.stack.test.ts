import { expect, test } from 'vitest';
import { orchestrate } from './support/orchestrators.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';

const CRONS = [
  '0 5 * * *',
  '*/15 1-3,22 * * MON-fri',
  '0 0 L * *',
  '0 6 ? * 1#2',
  '0 0 * jan,jul 7',
  '0 0 29 2 *',
  '5/20 0 1 * 0',
];
const readBy = (...folders) => ({ access: { readers: folders.map((product) => ({ product })) } });

async function loaded(orchestrator, files) {
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator, warehouse: 'duckdb' },
    ...Object.assign({}, ...CRONS.map((cron, index) => product(`cron_${index}`, { schedules: [cron] }))),
    ...product('empty', { outputs: [] }),
    ...product('ping', { reads: ['sa_pong'], port: readBy('sa_pong') }),
    ...product('pong', { reads: ['sa_ping'], port: readBy('sa_ping') }),
    ...product('source', { port: readBy('sa_both') }),
    ...product('both', {
      domain: 'sales',
      reads: ['sa_source'],
      schedules: ['0 5 * * *', '0  5 * * *'],
      tables: {
        raw: builtFrom('sa_both_private', 'raw', 'select 1 as id'),
        task: builtFrom('sa_both_private', 'task', 'select 1 as id', { needs: ['raw'] }),
      },
    }),
    ...files,
  });
  await repo.generate();
  return orchestrate(orchestrator, repo, `duckdb:${repo.path('shop.duckdb')}`);
}

async function expectAnyShapeToRun(orchestrator) {
  for (const folder of ['sa_empty', 'sa_source']) {
    expect(await orchestrator.run(folder)).toMatchObject({ ok: true, succeeded: ['apply_access', 'publish_outputs'] });
  }
  expect(await orchestrator.triggered(), 'a port starts a product that also has a schedule').toEqual(['sa_both']);
}

test('Airflow takes every schedule and shape of product', async () => {
  const airflow = await loaded('airflow');
  for (const [index, schedule] of CRONS.entries()) {
    expect(await airflow.describe(`sa_cron_${index}`)).toMatchObject({ schedule, scheduled: true });
  }
  expect(await airflow.describe('sa_both')).toEqual({
    description: null,
    owner: 'Shop team',
    tags: ['sales', 'source-aligned'],
    schedule: 'Asset or 0 5 * * *',
    scheduled: true,
    catchup: false,
    maxActiveRuns: 1,
    steps: {
      apply_access: [],
      build_raw: ['apply_access'],
      audit_raw: ['build_raw'],
      build_task: ['audit_raw'],
      audit_task: ['build_task'],
      publish_outputs: ['audit_raw', 'audit_task'],
    },
  });
  await expectAnyShapeToRun(airflow);
});

test('Dagster takes every schedule and shape of product', async () => {
  const dagster = await loaded('dagster', product('twice', { schedules: ['0 6 * * *', '0 5 * * *'] }));
  const ticks = [];
  for (const folder of [...CRONS.map((_, index) => `sa_cron_${index}`), 'sa_twice']) {
    ticks.push((await dagster.describe(folder)).firstTick.slice(0, 16));
  }
  expect(ticks).toEqual([
    '2026-01-01 05:00',
    '2026-01-01 01:00',
    '2026-01-31 00:00',
    '2026-01-12 06:00',
    '2026-01-04 00:00',
    '2028-02-29 00:00',
    '2026-01-01 00:05',
    '2026-01-01 05:00',
  ]);
  expect(Object.keys((await dagster.describe('sa_both')).assets).sort()).toEqual([
    'sa_both',
    'sa_both/steps/apply_access',
    'sa_both_private/raw',
    'sa_both_private/task',
  ]);
  await expectAnyShapeToRun(dagster);
});
