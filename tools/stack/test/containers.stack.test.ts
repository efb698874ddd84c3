import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pythonEnvironment } from '../src/python.js';
import { MARKS } from './support/awkward.js';
import { lastOutcome, orchestrate, query } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { product, scratchRepo } from './support/repos.js';

const BUILD = `import json
import os

import duckdb
from helper import ID


def build(table, **params):
    assert not params.get("fail")
    env = {name: os.environ[name] for name in ("DPB_PRODUCT", "DPB_SCHEMA", "DPB_ROLE", "DPB_CONNECTION")}
    print(json.dumps({"params": params, "env": env}))
    connection = duckdb.connect(os.environ["DATABASE"])
    connection.execute(f"create schema if not exists {env['DPB_SCHEMA']}")
    connection.execute(f"create or replace table {env['DPB_SCHEMA']}.{table} as select {ID} as id")
`;

const POD = { spec: { containers: [{ name: 'base', resources: { limits: { memory: '1Gi' } } }] } };

test('the command line of each real operator builds its table', async () => {
  const repo = scratchRepo();
  const database = repo.path('shop.duckdb');
  const variables = { DATABASE: database, DAY: '{{ ds }}' };
  const params = { marks: MARKS, nested: { '{{ key }}': [{ a: { b: null } }, 1.5, true] } };
  const table = (name, runtime, container, more) => ({
    build: { entrypoint: 'src/build.py:build', params: { table: name, ...params, ...more }, runtime, container },
  });
  const tables = {
    in_docker: table('in_docker', 'docker', { environment: variables }),
    in_pod: table('in_pod', 'kubernetes', { env_vars: variables, namespace: 'data', pod_template_dict: POD }),
    broken: table('broken', 'docker', { environment: variables }, { fail: true }),
  };
  repo.write({
    // Airflow takes a templated field that ends in `.env` for the name of a file.
    'datapatchbay.yaml': { warehouse: 'duckdb', image: 'shop:prod.env' },
    ...product('shop', { tables, code: { 'src/build.py': BUILD, 'src/helper.py': 'ID = 42\n' } }),
  });
  await repo.generate();
  const airflow = await orchestrate('airflow', repo, `duckdb:${database}`);
  const PATH = await pythonEnvironment('dbt');
  const runInstead = ({ command: [program, ...args], env }, folder) =>
    run(join(PATH, program), args, { cwd: repo.path(folder), env });

  for (const [name, operator] of [
    ['in_docker', 'DockerOperator'],
    ['in_pod', 'KubernetesPodOperator'],
  ]) {
    const task = await airflow.container('sa_shop', `build_${name}`);
    expect(task).toMatchObject({ operator, image: 'shop:prod.env' });
    expect(task.env).toEqual({ DATABASE: database, DAY: '2026-01-02' });
    if (name === 'in_pod') expect(task.limits).toEqual({ memory: '1Gi' });
    expect(task.command.slice(0, 2)).toEqual(['python', '-c']);
    expect(task.command.join(' '), 'Kubernetes would expand it').not.toContain('$');

    for (const folder of ['data-products/sa_shop', '.']) {
      const { status, stdout, output } = await runInstead(task, folder);
      expect(status, output).toBe(0);
      expect(JSON.parse(stdout)).toEqual({
        params,
        env: {
          DPB_PRODUCT: 'sa_shop',
          DPB_SCHEMA: 'sa_shop_private',
          DPB_ROLE: 'dp_sa_shop',
          DPB_CONNECTION: 'warehouse',
        },
      });
    }
    expect(await query(`duckdb:${database}`, `select id from sa_shop_private.${name}`)).toEqual([[['42']]]);
  }
  expect((await runInstead(await airflow.container('sa_shop', 'build_broken'), 'data-products/sa_shop')).status).toBe(
    1,
  );
  expect((await airflow.describe('sa_shop')).steps).toMatchObject({
    build_in_pod: ['apply_access'],
    audit_in_pod: ['build_in_pod'],
  });
});

/** Runs a job's command on this machine, and then defers, as the pod operator can. */
const OPERATOR = `import subprocess

from airflow.sdk import BaseOperator
from airflow.triggers.testing import SuccessTrigger


class ProcessOperator(BaseOperator):
    template_fields = ["command"]

    def __init__(self, command, **options):
        super().__init__(**options)
        self.command = command

    def execute(self, context):
        subprocess.run(self.command, check=True)
        self.defer(trigger=SuccessTrigger(), method_name="finish")

    def finish(self, context, event):
        pass
`;

const RUNTIME = `const operator = {
  module: 'process_operator',
  className: 'ProcessOperator',
  reservedKeys: [],
  arguments: ({ command }) => ({ command }),
};
export default { runtimes: [{ name: 'process', needsImage: false, operators: new Map([['airflow', operator]]) }] };
`;

const KEEPS_START = `import os

from sql import build as run


def build():
    start = os.environ.get("DPB_INTERVAL_START", "none")
    run([f"create or replace table sa_shop_private.days as select '{start}' as start"])
`;

test("a launched build gets the run's interval, and its run ends on record though the operator deferred", async () => {
  const days = {
    columns: [{ name: 'start', type: 'text' }],
    build: { entrypoint: 'src/days.py:build', runtime: 'process' },
  };
  const repo = scratchRepo({
    'datapatchbay.yaml': { warehouse: 'duckdb', plugins: ['./process.mjs'] },
    'process.mjs': RUNTIME,
    'generated/process_operator.py': OPERATOR,
    ...product('shop', { tables: { days }, code: { 'src/days.py': KEEPS_START } }),
  });
  await repo.generate();
  const url = `duckdb:${repo.path('shop.duckdb')}`;
  const airflow = await orchestrate('airflow', repo, url);
  for (const [interval, start] of [
    [{ start: '2027-01-05', end: '2027-01-06' }, '2027-01-05T00:00:00+00:00'],
    [{}, 'none'],
  ]) {
    await airflow.load();
    const { ok, log } = await airflow.run('sa_shop', { interval });
    expect(ok, log).toBe(true);
    expect(await query(url, 'select start from sa_shop.days')).toEqual([[[start]]]);
    expect(await lastOutcome(repo, url)).toBe('succeeded');
  }
});
