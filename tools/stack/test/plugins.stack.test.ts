import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { pythonEnvironment } from '../src/python.js';
import { orchestrate, query } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';
import { useWarehouses, WAREHOUSES } from './support/warehouses.js';

const createWarehouse = useWarehouses();

/** An orchestrator that uses only what the first release documented. */
const PLAIN_SQL = `import { pythonLiteral, pythonModule, RUN_SQL } from 'datapatchbay/plugin';

const CONNECT = \`# A comment may come first.
from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path


def connect() -> Unknown:
    url = os.environ["DPB_CONNECTION_WAREHOUSE"]
    return closing(__import__("duckdb").connect(url[7:]) if url[0] == "d" else __import__("psycopg").connect(url))
\`;

function render({ steps, env }, pathToRoot) {
  const root = \`Path(__file__).parent / \${pythonLiteral(pathToRoot)}\`;
  const lines = steps.map(({ call, sql }) =>
    call
      ? \`\${call.function}(repo_root=\${root}, env=\${pythonLiteral(env)}, full_refresh=False, **\${pythonLiteral(call.arguments)})\`
      : \`with connect() as connection:\\n    run_sql(connection, \${pythonLiteral(sql(), 1)})\`,
  );
  const sources = [RUN_SQL, ...steps.flatMap(({ call }) => call?.source ?? []), CONNECT];
  return pythonModule({ sources, body: lines.join('\\n') });
}

export default { orchestrators: [{ name: 'plain', render }] };
`;

const OF_THE_DOCS = /## Orchestrators.*?```js\n(.*?)```/s.exec(
  readFileSync(join(PROJECT_ROOT, 'docs/plugins.md'), 'utf8'),
)[1];

function repoWithPlugins() {
  const repo = scratchRepo({ 'plain.mjs': PLAIN_SQL, 'queue.mjs': OF_THE_DOCS });
  mkdirSync(repo.path('node_modules'));
  symlinkSync(PROJECT_ROOT, repo.path('node_modules/datapatchbay'));
  return repo;
}

test.each(WAREHOUSES)(
  'on %s, a plugin runs plain SQL, and the product then moves to the run-time',
  async (warehouse) => {
    const repo = repoWithPlugins();
    const database = await createWarehouse(warehouse, repo, { productRoles: ['dp_sa_shop'], readers: ['analysts'] });
    const script = await orchestrate('local', repo, database.url());
    const load = async (orchestrator, id) => {
      const orders = builtFrom('sa_shop_private', 'orders', `select ${id}::integer as id`);
      repo.write({
        'datapatchbay.yaml': { orchestrator, warehouse, plugins: ['./plain.mjs', './queue.mjs'] },
        ...product('shop', { port: { access: { readers: ['analysts'] } }, tables: { orders } }),
      });
      await repo.generate();
      const { ok, log } = await script.run('sa_shop');
      const [[[seen]]] = await query(database.url('analysts'), 'select id from sa_shop.orders');
      return { ok, log, seen };
    };
    const brokeTheRule = { ok: false, log: expect.stringContaining('not_null is broken'), seen: '1' };

    expect(await load('plain', 1)).toMatchObject({ ok: true, seen: '1' });
    expect(await load('plain', null)).toMatchObject(brokeTheRule);
    expect(await load('queue', null)).toMatchObject(brokeTheRule);
    expect(await load('queue', 2)).toMatchObject({ ok: true, seen: '2' });
  },
);

test("a product of a plugin that runs plain SQL does not hold up the operator's command or the monitor", async () => {
  const repo = repoWithPlugins();
  repo.write({
    'datapatchbay.yaml': {
      orchestrator: 'local',
      warehouse: 'duckdb',
      monitor: '0 * * * *',
      plugins: ['./plain.mjs', './queue.mjs'],
    },
    ...product('shop', {
      orchestrator: 'plain',
      port: { access: { readers: [{ product: 'sa_report' }] } },
      tables: { orders: builtFrom('sa_shop_private', 'orders', 'select 7 as id') },
    }),
    ...product('report', {
      orchestrator: 'queue',
      reads: ['sa_shop'],
      tables: { totals: builtFrom('sa_report_private', 'totals', 'select id from sa_shop.orders') },
    }),
  });
  await repo.generate();
  const url = `duckdb:${repo.path('shop.duckdb')}`;
  const program = join(await pythonEnvironment('dbt'), 'python');
  const python = (line) =>
    run(program, `generated/${line}`.split(' '), { cwd: repo.root, env: { DPB_CONNECTION_WAREHOUSE: url } });
  const output = expect.stringMatching(/sa_shop can only be run by its own orchestrator.*pipelineModule/);

  expect(await python('sa_shop.py')).toMatchObject({ status: 0 });
  for (const line of ['_dpb run', '_dpb plan', '_monitor.py'])
    expect(await python(line), line).toMatchObject({ status: 0, output });
  expect(await query(url, 'select id from sa_report.totals')).toEqual([[['7']]]);
  for (const line of ['_dpb status sa_shop', '_dpb run sa_report --upstream'])
    expect(await python(line), line).toMatchObject({ status: 2, output });
});
