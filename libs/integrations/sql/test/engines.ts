import { DuckDBInstance } from '@duckdb/node-api';
import { PGlite } from '@electric-sql/pglite';
import type { SqlScript } from '#core';

/** Runs statements in one session, and gives the rows of the last. */
export type Execute = (sql: string) => Promise<Record<string, unknown>[]>;

export interface Outcome {
  errors: string[];
  warnings: string[];
}

export const CLEAN: Outcome = { errors: [], warnings: [] };

/** What `run_sql.py` does, for tests that have no Python. The stack tests run the original. */
export async function runScript(execute: Execute, script: SqlScript): Promise<Outcome> {
  const found = { error: new Set<string>(), warning: new Set<string>() };
  for (const { statements, purpose, onFailure } of script) {
    try {
      await execute('BEGIN');
      let rows = [];
      for (const statement of statements) rows = await execute(statement);
      for (const [kind, text] of rows.map(Object.values)) {
        if (kind === 'execute') await execute(text);
        else found[kind].add(text);
      }
      await execute('COMMIT');
    } catch (failure) {
      await execute('ROLLBACK');
      const cause = [failure.message, failure.detail, failure.hint].filter(Boolean).join('; ');
      found[onFailure ?? 'error'].add(`could not ${purpose}: ${cause}`);
      if (onFailure === undefined) break;
    }
  }
  return { errors: [...found.error], warnings: [...found.warning] };
}

export async function openPglite() {
  const database = await PGlite.create();
  const execute: Execute = async (sql) => (await database.exec(sql)).at(-1)?.rows ?? [];
  return { execute, close: () => database.close() };
}

export async function openDuckdb(file = ':memory:') {
  const instance = await DuckDBInstance.create(file, { threads: '1', autoinstall_known_extensions: 'false' });
  const connection = await instance.connect();
  const execute: Execute = async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJS();
  const close = async () => {
    connection.closeSync();
    instance.closeSync();
  };
  return { execute, close };
}
