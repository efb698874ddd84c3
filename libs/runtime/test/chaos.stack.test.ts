import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { ADMIN, startPostgres } from '../../../tools/stack/src/postgres.js';
import { pythonEnvironment } from '../../../tools/stack/src/python.js';

const RUNS = process.env.DPB_CHAOS_RUNS ?? '40';
const SEED = process.env.DPB_CHAOS_SEED ?? '1';

test(`${RUNS} runs of every kind show readers no failed row, leak or false NULL`, { timeout: 0 }, async () => {
  const server = await startPostgres();
  onTestFinished(() => server.stop());
  const readers = ['analyst', 'care', 'agent', 'stranger'];
  const database = await server.createDatabase({ productRoles: ['dp_sa_shop'], readers });
  await database.execute(ADMIN, 'CREATE SCHEMA bi; GRANT ALL ON SCHEMA bi TO PUBLIC');

  const script = fileURLToPath(new URL('chaos.py', import.meta.url));
  const url = database.url('ROLE').replace('ROLE', '{role}');
  const running = promisify(execFile)(join(await pythonEnvironment('dbt'), 'python'), [script, url, RUNS, SEED]);
  running.child.stderr.pipe(process.stderr);
  const tally = JSON.parse((await running).stdout);
  if (process.env.DPB_CHAOS_RUNS) console.log(tally);

  const seen = Object.keys(tally);
  expect(seen.filter((what) => what.startsWith('FAULT'))).toEqual([]);
  expect(seen).toEqual(
    expect.arrayContaining(['reads', 'denied', 'good: succeeded', 'bad: broke a rule', 'killed: was killed']),
  );
});
