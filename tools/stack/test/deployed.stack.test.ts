import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fg from 'fast-glob';
import { expect, onTestFinished, test, vi } from 'vitest';
import { documented, PROJECT_ROOT } from '#core/testing';
import { ADMIN, freePort } from '../src/postgres.js';
import { pythonEnvironment } from '../src/python.js';
import { ENDLESS, endlessProcesses } from './support/endless.js';
import { airflowEnvironment, dagsterEnvironment, served } from './support/orchestrators.js';
import { start, succeed } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';
import { useWarehouses } from './support/warehouses.js';

const createWarehouse = useWarehouses();
const eventually = (check) => vi.waitFor(check, { timeout: 600_000, interval: 1000 });

/** `orders` takes its id from a file. `stores` fails as often as a file says. Both note in the journal what they do. */
const BUILDS = `import os
from pathlib import Path

from sql import build as run

ROOT = Path(__file__).parents[3]


def note(text):
    with open(ROOT / "journal", "a") as journal:
        print(text, file=journal)


def replace(table, value):
    run([f"drop table if exists sa_shop_private.{table}; create table sa_shop_private.{table} as select {value} as id"])


def orders():
    note(f"{os.environ.get('DPB_INTERVAL_START')} to {os.environ.get('DPB_INTERVAL_END')}")
    replace("orders", (ROOT / "id").read_text() + "::integer")


def stores():
    failures = int((ROOT / "failures").read_text())
    (ROOT / "failures").write_text(str(max(0, failures - 1)))
    assert not failures
    replace("stores", 1)
    note("done")
`;

const ALERTS = `from pathlib import Path


def notify(failure):
    with open(Path(__file__).with_name("told"), "a") as file:
        print(failure.step, len(failure.broken_rules), file=file)
`;

/** sa_report copies what sa_shop has published. */
async function deployed(orchestrator) {
  const repo = scratchRepo({
    'datapatchbay.yaml': { orchestrator },
    ...{ id: '7', failures: '0', journal: '', told: '', 'alerts.py': ALERTS },
    ...product('shop', {
      // On 29 February, so that the clock starts nothing.
      schedules: ['0 0,6,12 29 2 *'],
      run: { retries: 1, retry_delay: '1s', on_failure: 'alerts.py:notify' },
      port: { access: { readers: ['analysts', { product: 'sa_report' }] } },
      tables: {
        orders: { build: { entrypoint: 'src/builds.py:orders' } },
        stores: { build: { entrypoint: 'src/builds.py:stores', needs: ['orders'] } },
      },
      code: { 'src/builds.py': BUILDS },
    }),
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
    if (task.result?.state === 'fail') console.log(server.output.slice(-3000));
    // The whole group, since the scheduler has workers.
    if (server.child.exitCode === null) process.kill(-server.child.pid, 'SIGKILL');
    await server.ended;
  });
  return server;
}

/** A scheduler with two workers, and its DAGs paused. */
async function startAirflow(environment, repo, database) {
  const port = String(await freePort());
  // SQLite would make the scheduler and its workers wait for each other.
  const metadata = await createWarehouse('postgres', repo);
  const env = {
    ...(await airflowEnvironment(repo, database.url())),
    AIRFLOW__DATABASE__SQL_ALCHEMY_CONN: metadata
      .url(ADMIN)
      .replace(':', environment === 'airflow' ? '+psycopg:' : ':'),
    AIRFLOW__CORE__EXECUTION_API_SERVER_URL: `http://127.0.0.1:${port}/execution/`,
    AIRFLOW__CORE__PARALLELISM: '2',
    AIRFLOW__API_AUTH__JWT_SECRET: 'of this test alone '.repeat(4),
    AIRFLOW__WORKERS__EXECUTION_API_TIMEOUT: '120',
  };
  const program = join(await pythonEnvironment(environment), 'airflow');
  const options = { cwd: repo.root, env };
  const { ask } = await served('airflow_cli.py', environment, repo, env);
  const command = (line) => ask('airflow', ...line.match(/'.*?'|\S+/g).map((word) => word.replaceAll("'", '')));
  await command('db migrate');
  const api = serve(program, ['api-server', '--host', '127.0.0.1', '--port', port, '--apps', 'execution'], options);
  await command('dags reserialize');
  await eventually(() => expect(api.output.includes('Uvicorn running') || api.child.exitCode !== null).toBe(true));
  expect(api.child.exitCode, 'the API server has ended').toBeNull();
  serve(program, ['scheduler', '--skip-serve-logs'], options);
  onTestFinished(({ task }) => {
    if (task.result?.state !== 'fail') return;
    const logs = fg.sync('.airflow/*/logs/dag_id=*/**/*.log', { cwd: repo.root });
    for (const file of logs) console.log(file, repo.read(file).match(/"exc_value":.{0,300}/g) ?? '');
  });
  const runs = () => metadata.query(ADMIN, "select run_id, state from dag_run where dag_id = 'sa_shop' order by id");
  return {
    command,
    /** The state of each run of sa_shop, once all have ended. */
    async settled() {
      await eventually(async () =>
        expect((await runs()).filter(({ state }) => /queued|running/.test(state))).toEqual([]),
      );
      return (await runs()).map(({ state }) => state);
    },
    /** As the button of Airflow's UI. The worker learns of it by its next heartbeat. */
    markFailed: (task) =>
      metadata.execute(
        ADMIN,
        `update task_instance set state = 'failed' where task_id = '${task}' and state = 'running'`,
      ),
    async failedTasks(run) {
      const sql = `select task_id from task_instance where run_id = '${run}' and state = 'failed'`;
      return (await metadata.query(ADMIN, sql)).map(({ task_id }) => task_id);
    },
  };
}

const fromDocs = (start) =>
  documented('orchestrators.md', `airflow ${start}`).replace('airflow ', '').replace('sa_jaffle_orders', 'sa_shop');

/** The newest and the oldest that is supported, unless DPB_AIRFLOWS names others, such as `airflow-3.2`. */
const AIRFLOWS = (process.env.DPB_AIRFLOWS ?? 'airflow,airflow-3.1').split(',');

test.each(AIRFLOWS)(
  '%s: backfills go in turn, no retry or clear publishes bad rows, and no process outlives its task',
  async (name) => {
    const { repo, database } = await deployed('airflow');
    const { command, settled, markFailed, failedTasks } = await startAirflow(name, repo, database);
    const lines = (file) => repo.read(file).split('\n').filter(Boolean);
    const published = () => database.query('analysts', 'select id from sa_shop.orders');

    // Airflow starts all three at once, which is more than there are workers. One step fails once.
    repo.write({ failures: '1' });
    await command('dags unpause sa_shop');
    await command(fromDocs('backfill').replace('2027-01-05', '2024-02-29').replace('2027-01-07', '2024-03-01'));
    expect(await settled()).toEqual(['success', 'success', 'success']);
    expect(lines('journal')).toEqual([
      ...['2024-02-29T00:00:00+00:00 to 2024-02-29T06:00:00+00:00', 'done'],
      ...['2024-02-29T06:00:00+00:00 to 2024-02-29T12:00:00+00:00', 'done'],
      ...['2024-02-29T12:00:00+00:00 to 2028-02-29T00:00:00+00:00', 'done'],
    ]);
    expect(lines('told')).toEqual([]);

    // The older run passes its audit of orders, and then fails. The later run builds a bad row.
    repo.write({ id: '8', failures: '2' });
    await command(`${fromDocs('dags trigger')} --run-id older --logical-date 2025-01-01`);
    await settled();
    expect(lines('journal').at(-1)).toBe('2027-01-05T00:00:00+00:00 to 2027-01-08T00:00:00+00:00');
    repo.write({ id: 'null' });
    await command('dags trigger sa_shop --run-id later --logical-date 2025-01-02');
    await settled();
    expect(lines('told')).toEqual(['build_stores 0', 'audit_orders 1']);

    const clear = async (task) => {
      await command(
        `tasks clear sa_shop --task-regex ${task} --downstream --start-date 2025-01-01 --end-date 2025-01-01 --yes`,
      );
      await settled();
      return failedTasks('older');
    };
    expect(await clear('build_stores')).toEqual(['publish_outputs']);
    expect(await clear('publish_outputs')).toEqual(['publish_outputs']);
    expect(await clear('audit_orders')).toEqual(['audit_orders']);
    expect(await published()).toEqual([{ id: 7 }]);

    repo.write({ id: '9' });
    await command('dags unpause sa_report');
    expect(await clear('build_orders')).toEqual([]);
    await eventually(async () => {
      expect(await database.query('analysts', 'select id from sa_report.totals')).toEqual([{ id: 9 }]);
    });

    repo.write({ 'data-products/sa_shop/src/builds.py': `${ENDLESS}\n\norders = build\n`, told: '' });
    await command('dags trigger sa_shop --run-id stopped --logical-date 2025-01-03');
    await eventually(() => expect(endlessProcesses(repo)).toBe(2));
    await markFailed('build_orders');
    await eventually(() => expect(endlessProcesses(repo)).toBe(0));
    await settled();
    expect(lines('told')).toEqual(['build_orders 0']);
  },
);

test('Dagster runs the definitions of the docs, each step in its own process', async () => {
  const { repo, database } = await deployed('dagster');
  const docs = readFileSync(join(PROJECT_ROOT, 'docs/orchestrators.md'), 'utf8');
  repo.write({ 'definitions.py': /```python\n(.*?)```/s.exec(docs)[1] });
  const dagster = join(await pythonEnvironment('dagster'), 'dagster');
  const options = { cwd: repo.root, env: await dagsterEnvironment(repo, database.url()) };
  await succeed(dagster, ['job', 'execute', '-f', 'definitions.py', '-j', 'sa_shop'], options);
  expect(await database.query('dp_sa_report', 'select id from sa_shop.orders')).toEqual([{ id: 7 }]);
});
