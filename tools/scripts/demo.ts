import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { copyExample } from '../stack/src/example.js';
import { pythonEnvironment } from '../stack/src/python.js';
import { DPB, PROJECT_ROOT } from './project.js';
import { TELEMETRY_OFF } from './telemetry.js';

const LAST_PRODUCT = 'ca_jaffle_loyalty';
const QUERY = `select * from ${LAST_PRODUCT}.members order by customer_id`;
const SHOW = 'import duckdb, sys; duckdb.connect(sys.argv[1], read_only=True).sql(sys.argv[2]).show(max_width=120)';

const folder = join(PROJECT_ROOT, '.demo');
const database = join(folder, 'jaffle_shop.duckdb');

function run(title: string, command: string, ...args: string[]): void {
  console.log(`\n${title}`);
  const env = { ...process.env, ...TELEMETRY_OFF, DPB_CONNECTION_WAREHOUSE: `duckdb:${database}` };
  const { status, error } = spawnSync(command, args, { cwd: folder, env, stdio: 'inherit' });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

console.log('Setting up Python with dbt and DuckDB. The first time takes a minute.');
const python = join(await pythonEnvironment('dbt'), 'python');

rmSync(folder, { recursive: true, force: true });
copyExample(folder, { warehouse: 'duckdb', orchestrator: 'local' });
run(
  'Generating a copy of the example in .demo/, for DuckDB and the local orchestrator.',
  process.execPath,
  DPB,
  'generate',
);
run(`Running ${LAST_PRODUCT}, after the products that it reads.`, python, `generated/${LAST_PRODUCT}.py`, '--upstream');
run(`What a reader of the last port sees: ${QUERY}`, python, '-c', SHOW, database, QUERY);
console.log('The pipelines are in .demo/generated/, and the data is in .demo/jaffle_shop.duckdb.');
