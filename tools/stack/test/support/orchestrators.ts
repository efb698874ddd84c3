import { mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';
import { pythonEnvironment } from '../../src/python.js';
import { run, start, succeed } from './processes.js';

export const ORCHESTRATORS = ['local', 'airflow', 'dagster'];

const here = (file) => fileURLToPath(new URL(file, import.meta.url));

/** What an orchestrator is pointed at: a repo's own output folder and connection, or those of an environment. */
const OWN = { outputDir: 'generated', connection: 'warehouse' };

async function environment(repo, url, { connection }) {
  // Its own folder for lock files keeps tests from waiting for each other.
  mkdirSync(repo.path('.tmp'), { recursive: true });
  const PATH = [await pythonEnvironment('dbt'), process.env.PATH].join(delimiter);
  // Where the machine sets this variable, it overrules the certificate that Trino's driver is given.
  const certificate = url.match(/^trino:.*verify=(.*)/)?.[1];
  const trusted = certificate && { REQUESTS_CA_BUNDLE: certificate };
  return { PATH, TMPDIR: repo.path('.tmp'), [`DPB_CONNECTION_${connection.toUpperCase()}`]: url, ...trusted };
}

async function local(repo, url, deployment) {
  const python = join(await pythonEnvironment('dbt'), 'python');
  const options = { cwd: repo.root, env: await environment(repo, url, deployment) };
  let latest: ReturnType<typeof start>;
  const startScript = (folder, ...flags) => {
    latest = start(python, [`${deployment.outputDir}/${folder}.py`, ...flags], options);
    return latest;
  };
  return {
    load: async () => {},
    output: () => latest.output,
    start: startScript,
    async monitor() {
      const { status, output } = await startScript('_monitor').ended;
      return { ok: status === 0, log: output };
    },
    async run(folder, { fullRefresh = false, interval = {} } = {}) {
      const times = Object.entries(interval).map(([name, time]) => `--${name}=${time}`);
      const { status, output } = await startScript(folder, ...times, ...(fullRefresh ? ['--full-refresh'] : [])).ended;
      const steps = (state) =>
        [...output.matchAll(new RegExp(`${folder}\\.(\\w+): ${state}`, 'g'))].map((match) => match[1]).sort();
      const [succeeded, failed, retried] = ['succeeded', 'failed', 'will be retried'].map(steps);
      return { ok: status === 0, succeeded, failed, retried, log: output };
    },
  };
}

/** Starts a script that ends in `serve`. */
export async function served(script, environment, repo, env) {
  const python = join(await pythonEnvironment(environment), 'python');
  const process = start(python, [here(script)], {
    cwd: repo.root,
    env,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  onTestFinished(async () => {
    process.child.kill('SIGKILL');
    await process.ended;
  });
  const replies = createInterface({ input: process.child.stdio[3] })[Symbol.asyncIterator]();
  const ask = async (...request) => {
    process.child.stdin.write(`${JSON.stringify(request)}\n`);
    const reply = JSON.parse((await replies.next()).value ?? '{"error": "the driver ended"}');
    // What the driver logged before it replied is in other pipes, which may be read later in this turn of the loop.
    await setImmediate();
    if (reply.error) throw new Error(`${reply.error}\n${process.output.slice(-8000)}`);
    return reply.result;
  };
  return { ask, process };
}

async function driver(name, repo, env) {
  const { ask, process } = await served(`${name}_driver.py`, name, repo, env);
  const run = async (folder, { fullRefresh = false, interval = {}, assets = undefined } = {}) => {
    const before = process.output.length;
    const result = await ask('run', folder, fullRefresh, interval, ...(assets ? [assets] : []));
    return { ...result, log: process.output.slice(before) };
  };
  return {
    run,
    output: () => process.output,
    load: () => ask('load'),
    monitor: async () => run((await ask('load')).find((id) => id.startsWith('dpb_monitor_'))),
    ids: () => ask('ids'),
    triggered: () => ask('triggered'),
    describe: (folder) => ask('describe', folder),
    container: (folder, step) => ask('container', folder, step),
  };
}

function airflowConnection(url) {
  if (url.startsWith('duckdb:')) return JSON.stringify({ conn_type: 'duckdb', host: url.slice('duckdb:'.length) });
  if (!url.startsWith('trino:')) return url;
  const { hostname: host, port, username: login, password, pathname, searchParams } = new URL(url);
  const extra = { catalog: pathname.slice(1), protocol: 'https', verify: searchParams.get('verify') };
  return JSON.stringify({ conn_type: 'trino', host, port: Number(port), login, password, extra });
}

export async function airflowEnvironment(repo, url, deployment = OWN) {
  const { outputDir, connection } = deployment;
  return {
    ...(await environment(repo, url, deployment)),
    // Vitest sets it, and Airflow then takes seconds to draw each traceback.
    DEV: '',
    AIRFLOW_HOME: repo.path(`.airflow/${outputDir}`),
    AIRFLOW__CORE__DAGS_FOLDER: repo.path(outputDir),
    AIRFLOW__CORE__LOAD_EXAMPLES: 'false',
    AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT: '0',
    [`AIRFLOW_CONN_${connection.toUpperCase()}`]: airflowConnection(url),
    // The pod operator reads its connection while it builds a pod. This one names no cluster.
    AIRFLOW_CONN_KUBERNETES_DEFAULT: JSON.stringify({ conn_type: 'kubernetes' }),
  };
}

export async function dagsterEnvironment(repo, url, deployment = OWN) {
  const home = `.dagster/${deployment.outputDir}`;
  repo.write({ [`${home}/dagster.yaml`]: 'telemetry:\n  enabled: false\n' });
  return {
    ...(await environment(repo, url, deployment)),
    DAGSTER_HOME: repo.path(home),
    DEPLOYMENT: JSON.stringify(deployment),
  };
}

const airflow = async (repo, url, deployment) =>
  driver('airflow', repo, await airflowEnvironment(repo, url, deployment));
const dagster = async (repo, url, deployment) =>
  driver('dagster', repo, await dagsterEnvironment(repo, url, deployment));

/** Starts an orchestrator on a generated repo. After another `generate`, call `load`. */
export async function orchestrate(name, repo, url, deployment = OWN) {
  const orchestrator = await { local, airflow, dagster }[name](repo, url, deployment);
  await orchestrator.load();
  return orchestrator;
}

export async function rerunOnDagster(repo, url, ...steps) {
  const python = join(await pythonEnvironment('dagster'), 'python');
  return run(python, [here('dagster_rerun.py'), ...steps], {
    cwd: repo.root,
    env: await dagsterEnvironment(repo, url),
  });
}

export async function query(url, ...statements) {
  return JSON.parse(
    await succeed(join(await pythonEnvironment('dbt'), 'python'), [here('query.py'), url, ...statements]),
  );
}

/** How the newest run of sa_shop ended, as the warehouse has it on record. */
export async function lastOutcome(repo, url) {
  const python = join(await pythonEnvironment('dbt'), 'python');
  const options = { cwd: repo.root, env: { DPB_CONNECTION_WAREHOUSE: url } };
  const { stdout, output } = await run(python, ['generated/_dpb', 'status', 'sa_shop', '--json'], options);
  return stdout ? JSON.parse(stdout).products[0].last_run?.outcome : output;
}
