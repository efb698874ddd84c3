import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { TELEMETRY_OFF } from '../../scripts/telemetry.js';
import { startPostgres } from '../../stack/src/postgres.js';
import { pythonEnvironment } from '../../stack/src/python.js';
import type { Bench } from './bench.js';
import { dpbJob, runOnce } from './measure.js';
import { ORDERS_COLUMNS, ordersProduct } from './orders-product.js';

const ROWS = Number(process.env.DPB_BENCH_ROWS ?? 5_000_000);

interface Cost {
  readonly seconds: number;
  /** Of WAL. */
  readonly megabytes: number;
  /** The readers' longest, in seconds. */
  readonly wait: number;
  readonly proof: number;
}
type Costs = Record<'incremental' | 'same' | 'other' | 'column' | 'keyless', Record<'dbt' | 'now' | 'then', Cost>>;

/** Writes each step as the frozen SQL, which is what the first release ran. */
const SCRIPTS_PLUGIN = `const render = ({ steps }) => {
  const scripts = Object.fromEntries(steps.filter(({ sql }) => sql).map(({ id, sql }) => [id, sql()]));
  return 'SCRIPTS = ' + JSON.stringify(scripts) + '\\n';
};
export default { orchestrators: [{ name: 'scripts', render }] };
`;

const model = (name: string): string => `
{{ config(materialized='incremental', unique_key='id', schema='sa_${name}_private', alias='orders') }}
select id, 'buyer' || id || '@shop.test' as email, (id % 997 + {{ var('salt') }})::numeric(10, 2) as amount,
  timestamp '2026-01-01' + id * interval '1 second' as placed_at, id % 7 as extra
from generate_series({{ '(select max(id) + 1 from %s)' % this if is_incremental() else 1 }}, {{ var('rows') }}::bigint) as id`;

function prepare(dir: string, url: URL): void {
  const write = (file: string, content: string | object): void => {
    mkdirSync(path.dirname(path.join(dir, file)), { recursive: true });
    writeFileSync(path.join(dir, file), typeof content === 'string' ? content : JSON.stringify(content));
  };
  const { hostname: host, username: user, password } = url;
  const output = { type: 'postgres', host, port: Number(url.port), user, password, dbname: url.pathname.slice(1) };
  write('profiles.yml', { shop: { target: 'bench', outputs: { bench: { ...output, schema: 'public' } } } });
  write('dbt_project.yml', { name: 'shop', profile: 'shop' });
  write('macros/schema.sql', '{% macro generate_schema_name(name, node) %}{{ name }}{% endmacro %}');
  for (const name of ['now', 'then']) write(`models/${name}.sql`, model(name));

  const columns = [...ORDERS_COLUMNS, { name: 'extra', type: 'bigint' }];
  const contracts = { plain: {}, extra: { columns }, keyless: { columns, rules: [] } };
  for (const [contract, table] of Object.entries(contracts)) {
    const files = {
      'datapatchbay.yaml': { schema_version: 1, orchestrator: 'local', plugins: ['./scripts.mjs'] },
      'scripts.mjs': SCRIPTS_PLUGIN,
      ...ordersProduct('now', table),
      ...ordersProduct('then', table, { orchestrator: 'scripts' }),
    };
    for (const [file, content] of Object.entries(files)) write(`${contract}/${file}`, content);
    runOnce(dpbJob('generate', path.join(dir, contract), 'generate'));
  }
}

async function measureCosts(dir: string): Promise<Costs> {
  const server = await startPostgres();
  try {
    const database = await server.createDatabase({ productRoles: ['dp_sa_now', 'dp_sa_then'], readers: ['analyst'] });
    prepare(dir, new URL(database.url()));
    const script = fileURLToPath(new URL('publish.py', import.meta.url));
    const { stdout } = await promisify(execFile)(
      path.join(await pythonEnvironment('dbt'), 'python'),
      [script, database.url('ROLE').replace('ROLE', '{role}'), String(ROWS)],
      { cwd: dir, env: { ...process.env, ...TELEMETRY_OFF } },
    );
    return JSON.parse(stdout);
  } finally {
    await server.stop();
  }
}

const shown = ({ seconds, megabytes }: Cost): string => `${seconds.toFixed(2)} s, ${megabytes.toFixed(2)} MB of WAL`;

export async function rows(bench: Bench): Promise<void> {
  const { incremental, same, other, column, keyless } = await measureCosts(bench.folder('publish'));
  const ratio = (label: string, ours: Cost, against: string, theirs: Cost, value: number, most: number): void => {
    const work = `${label}; readers wait ${ours.wait.toFixed(2)} s`;
    bench.print([work, shown(ours), against, shown(theirs), `${value.toFixed(2)}x`, `at most ${most}x`], value <= most);
  };
  const release = ({ wait }: Cost): string => `the first release; readers wait ${wait.toFixed(2)} s`;

  const { now, then, dbt } = incremental;
  const added = `Publish ${ROWS / 1000} new rows of ${ROWS}`;
  ratio(`${added}, by WAL`, now, 'the dbt model', dbt, now.megabytes / dbt.megabytes, 2);
  ratio(
    `${added}, without the proof's ${now.proof.toFixed(2)} s`,
    now,
    release(then),
    then,
    (now.seconds - now.proof) / then.seconds,
    0.2,
  );
  const rebuilds = { 'the same rows': same, 'every row changed': other, 'every row changed and no key': keyless };
  for (const [rows, costs] of Object.entries(rebuilds)) {
    const label = `Publish a rebuild with ${rows} (dbt: ${shown(costs.dbt)})`;
    ratio(label, costs.now, release(costs.then), costs.then, costs.now.seconds / costs.then.seconds, 1.2);
  }
  const waited = `readers wait ${column.now.wait.toFixed(2)} s`;
  const cells = [
    'Publish a new column',
    shown(column.now),
    release(column.then),
    shown(column.then),
    waited,
    'under 1 s',
  ];
  bench.print(cells, column.now.wait < 1);
}
