import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { DPB } from '../../scripts/project.js';
import { pythonEnvironment } from '../../stack/src/python.js';
import { PLATFORM, startTrino } from '../../stack/src/trino.js';
import { UNTUNED } from '../../stack/src/trino-nodes.js';
import type { Bench } from './bench.js';
import { ordersProduct } from './orders-product.js';
import { writeFiles } from './write-files.js';

const ROWS = Number(process.env.DPB_BENCH_ROWS ?? 10_000_000);

// A sequence has at most 10,000 numbers.
const BUILD = `import os, runpy

def build():
    dpb = runpy.run_path("generated/_dpb/load.py")["load"]()
    connection = dpb.adapter_for("trino").connect(os.environ["DPB_CONNECTION_WAREHOUSE"])
    connection.cursor().execute("""
        create or replace table sa_shop_private.orders as
        select id, format('buyer%d@shop.test', id) as email, cast(id % 997 as decimal(10, 2)) as amount,
            date_add('second', id, timestamp '2026-01-01') as placed_at
        from (
            select high * 10000 + low as id
            from unnest(sequence(0, ${Math.ceil(ROWS / 10_000) - 1})) as a (high), unnest(sequence(1, 10000)) as b (low)
        )""").fetchall()
`;

interface Status {
  readonly products: [{ last_run: { steps: { id: string; started_at: string; ended_at: string }[] } }];
}

export async function rows(bench: Bench): Promise<void> {
  const cwd = bench.folder('trino');
  const files = {
    'datapatchbay.yaml': 'schema_version: 1\norchestrator: local\nwarehouse: trino\n',
    ...ordersProduct('shop'),
    'data-products/sa_shop/build.py': BUILD,
  };
  writeFiles(cwd, Object.entries(files));
  const python = path.join(await pythonEnvironment('dbt'), 'python');
  const server = await startTrino(UNTUNED);
  try {
    const lake = await server.createCatalog();
    const env = { ...process.env, DPB_CONNECTION_WAREHOUSE: lake.url() };
    const run = async (program: string, ...args: string[]): Promise<string> =>
      (await promisify(execFile)(program, args, { cwd, env })).stdout;
    await run(process.execPath, DPB, 'generate');
    await lake.writeRules(await run(process.execPath, DPB, 'roles', '--platform', PLATFORM, '--catalog', lake.name));
    // The first run pays for a cold Java, and creates the state.
    for (const _ of ['warming up', 'measured']) await run(python, 'generated/sa_shop.py');
    const published = (await lake.query(PLATFORM, 'SELECT count(*) FROM sa_shop.orders'))[0]?.[0];

    const { products }: Status = JSON.parse(await run(python, 'generated/_dpb', 'status', '--json'));
    const steps = products[0].last_run.steps;
    const seconds = new Map(
      steps.map((step) => [step.id, (Date.parse(step.ended_at) - Date.parse(step.started_at)) / 1000]),
    );
    const build = seconds.get('build_orders') ?? Number.NaN;
    for (const id of ['audit_orders', 'publish_outputs']) {
      const own = seconds.get(id) ?? Number.NaN;
      const times = [`${own.toFixed(1)} s`, 'its build', `${build.toFixed(1)} s`, `${(own / build).toFixed(2)}x`];
      bench.print([`\`${id}\` of ${published} rows on Trino`, ...times, 'none'], true);
    }
  } finally {
    await server.stop();
  }
}
