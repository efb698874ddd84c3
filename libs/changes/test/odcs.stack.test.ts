import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dpb, scratchDir } from '#core/testing';
import { openRepo } from '#integrations';
import { copyExample } from '../../../tools/stack/src/example.js';
import { pythonEnvironment } from '../../../tools/stack/src/python.js';
import { richLibrary } from './odcs-repo.js';

/** The command's own code, once for each file, in one process: it takes seconds to start. */
const LINT = `
import sys
from typer.testing import CliRunner
from datacontract.cli import app
for file in sys.argv[1:]:
    result = CliRunner().invoke(app, ["lint", file])
    print(result.exit_code)
    print(result.output, file=sys.stderr)
`;

const TO_PARQUET = `
import sys, duckdb
with duckdb.connect(sys.argv[1], read_only=True) as database:
    for view in sys.argv[2:]:
        database.sql(f"select * from {view}").write_parquet(f"{view}.parquet")
`;

function succeed(cwd: string, program: string, args: string[], env = {}) {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, ...env },
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
  return { stdout, stderr };
}

function exported(dir: string): string[] {
  return JSON.parse(dpb(dir, ['export', 'odcs', '--json']).stdout).files.map((file: string) => path.join(dir, file));
}

test('the contracts pass datacontract lint', async () => {
  const dir = scratchDir();
  copyExample(dir, {});
  const files = [...exported(dir), ...exported(richLibrary().toDisk())];
  writeFileSync(
    path.join(dir, 'bad.yaml'),
    'apiVersion: v3.1.0\nkind: DataContract\nid: a\nschema: [{ colour: red }]\n',
  );
  const python = path.join(await pythonEnvironment('datacontract'), 'python');
  const { stdout, stderr } = succeed(dir, python, ['-c', LINT, ...files, 'bad.yaml']);
  expect(stdout.trim().split('\n').map(Number), stderr).toEqual([0, 0, 0, 0, 0, 0, 1]);
});

test("Parquet files from the demo's ports pass dpb data validate against the exported contracts", async () => {
  const dir = scratchDir();
  const [python, database] = [path.join(await pythonEnvironment('dbt'), 'python'), path.join(dir, 'shop.duckdb')];
  copyExample(dir, { warehouse: 'duckdb', orchestrator: 'local' });
  expect(dpb(dir, ['generate']).status).toBe(0);
  succeed(dir, python, ['generated/ca_jaffle_loyalty.py', '--upstream'], {
    DPB_CONNECTION_WAREHOUSE: `duckdb:${database}`,
  });
  const tables = openRepo(dir).products.flatMap(({ outputs }) => outputs.flatMap((port) => port.tables));
  succeed(dir, python, ['-c', TO_PARQUET, database, ...tables.map(({ port, name }) => `${port}.${name}`)]);
  exported(dir);

  const validate = (port: string, table: string, view = `${port}.${table}`) =>
    dpb(dir, [
      'data',
      'validate',
      `generated/odcs/${port}.odcs.yaml`,
      '--asset',
      table,
      '--data',
      `${view}.parquet`,
      '--json',
    ]);
  expect(tables).toHaveLength(6);
  for (const { port, name, columns } of tables) {
    const { status, stdout } = validate(port, name);
    const typeChecks = JSON.parse(stdout).results.filter(({ check }) => check === 'type');
    expect([status, typeChecks.length], stdout).toEqual([0, columns.length]);
  }
  expect(validate('sa_jaffle_orders', 'orders', 'sa_jaffle_customers.customers').status).toBe(1);
});
