import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect } from 'vitest';
import { dpb, scratchDir } from '#core/testing';

/** A folder in which every command has to succeed. `bin` holds dbt and Python. */
export function stackFolder(bin: string, dir = scratchDir(), url = `duckdb:${path.join(dir, 'warehouse.duckdb')}`) {
  const succeeding = ({ status, stdout, stderr }: { status: number | null; stdout: string; stderr: string }) => {
    expect(status, stdout + stderr).toBe(0);
    return stdout + stderr;
  };
  const options = { cwd: dir, encoding: 'utf8', env: { ...process.env, DPB_CONNECTION_WAREHOUSE: url } } as const;
  return {
    dir,
    dpb: (command: string, ...more: string[]) => succeeding(dpb(dir, [...command.split(' '), ...more])),
    run: (program: string, ...args: string[]) => succeeding(spawnSync(path.join(bin, program), args, options)),
    async query(sql: string) {
      const database = await DuckDBInstance.create(path.join(dir, 'warehouse.duckdb'));
      const connection = await database.connect();
      const rows = (await connection.runAndReadAll(sql)).getRowObjectsJson();
      connection.closeSync();
      database.closeSync();
      return rows;
    },
  };
}
