import { afterAll } from 'vitest';
import { startPostgres } from '../../src/postgres.js';

export const WAREHOUSES = ['duckdb', 'postgres'];

/** Gives a function that makes an empty warehouse. The file's one Postgres server starts when it is first needed. */
export function useWarehouses() {
  let server: ReturnType<typeof startPostgres> | undefined;
  afterAll(async () => (await server)?.stop());
  return async (name, repo, roles) => {
    if (name === 'duckdb') return { url: () => `duckdb:${repo.path('shop.duckdb')}` };
    server ??= startPostgres();
    return (await server).createDatabase(roles);
  };
}
