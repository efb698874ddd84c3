import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';

const connection = await (await DuckDBInstance.create(':memory:', { threads: '1' })).connect();

export async function writeParquet(file: string, select: string) {
  await connection.run(`copy (select ${select}) to '${file}' (format parquet, compression uncompressed)`);
}

/** A real Parquet file, as DuckDB writes it. */
export async function parquet(select: string) {
  const dir = mkdtempSync(join(tmpdir(), 'dpb-parquet-'));
  try {
    await writeParquet(join(dir, 'out.parquet'), select);
    return readFileSync(join(dir, 'out.parquet'));
  } finally {
    rmSync(dir, { recursive: true });
  }
}
