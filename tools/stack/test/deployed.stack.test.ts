import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { freePort } from '../src/postgres.js';
import { pythonEnvironment } from '../src/python.js';
import { airflowEnvironment, dagsterEnvironment } from './support/orchestrators.js';
import { start, succeed } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();
const eventually = (check) => vi.waitFor(check, { timeout: 600_000, interval: 2000 });

/** Each run of sa_shop notes its start as 1 and its end as 2. sa_report copies what is published. */
async function deployed(orchestrator) {
  const note = (id) => [
    'create table if not exists sa_shop_private.journal (id integer, at serial)',
    `insert into sa_shop_private.journal values (${id})`,
  ];
  const orders = builtFrom('sa_shop_private', 'orders', 'select 7 as id');
  orders.build.params.sql.push(...note(1), 'select pg_sleep(3)', ...note(2));
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator },
    ...product('shop', { port: { access: { readers: [{ product: 'sa_report' }] } }, tables: { orders } }),
    ...product('report', {
      reads: ['sa_shop'],
      port: { access: { readers: ['analysts'] } },
      tables: { totals: builtFrom('sa_report_private', 'totals', 'select id from sa_shop.orders') },
    }),
  });
  await repo.generate();
  const roles = { productRoles: ['dp_sa_shop', 'dp_sa_report'], readers: ['analysts'] };
  return { repo, database: await createWarehouse('postgres', repo, roles) };
}

function serve(program, args, options) {
  const server = start(program, args, { ...options, detached: true });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(server.output.slice(-8000));
    // The whole group, since the scheduler has workers.
    process.kill(-server.child.pid, 'SIGKILL');
    await server.ended;
  });
  return server;
}

test("Airflow's scheduler runs a product one run at a time, and then its reader", async () => {
  const { repo, database } = await deployed('airflow');
  const port = String(await freePort());
  const env = {
    ...(await airflowEnvironment(repo, database.url())),
    // SQLite would make the scheduler and its workers wait for each other.
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: (await createWarehouse('postgres', repo))
      .url('postgres')
      .replace(':', '+psycopg:'),
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `http://127.0.0.1:${port}/execution/`,
    AIRFLOW__CORE__DAGS_ARE_PAUSED_AT_CREATION: 'false',
    AIRFLOW__CORE__PARALLELISM: '2',
    AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT: '120',
  };
  const airflow = join(await pythonEnvironment('airflow'), 'airflow');
  const options = { cwd: repo.root, env };
  await succeed(airflow, ['db', 'migrate'], options);
  const api = serve(airflow, ['api-server', '--host', '127.0.0.1', '--port', port, '--apps', 'execution'], options);
  await succeed(airflow, ['dags', 'reserialize'], options);
  for (const id of ['first', 'second']) await succeed(airflow, ['dags', 'trigger', 'sa_shop', '--run-id', id], options);
  await eventually(() => expect(api.output).toContain('Uvicorn running'));
  serve(airflow, ['scheduler', '--skip-serve-logs'], options);

  await eventually(async () => {
    expect(await database.query('analysts', 'select id from sa_report.totals')).toEqual([{ id: 7 }]);
    expect(await database.query('dp_sa_shop', 'select id from sa_shop_private.journal')).toHaveLength(4);
  });
  const journal = await database.query('dp_sa_shop', 'select id from sa_shop_private.journal order by at');
  expect(journal.map(({ id }) => id)).toEqual([1, 2, 1, 2]);
});

test('Dagster runs the definitions of the docs, each step in its own process', async () => {
  const { repo, database } = await deployed('dagster');
  const docs = readFileSync(join(PROJECT_ROOT, 'docs/orchestrators.md'), 'utf8');
  repo.write({ 'definitions.py': /```python\n(.*?)```/s.exec(docs)[1] });
  const dagster = join(await pythonEnvironment('dagster'), 'dagster');
  const options = { cwd: repo.root, env: await dagsterEnvironment(repo, database.url()) };
  await succeed(dagster, ['job', 'execute', '-f', 'definitions.py', '-j', 'sa_shop'], options);
  expect(await database.query('dp_sa_report', 'select id from sa_shop.orders')).toEqual([{ id: 7 }]);
});
