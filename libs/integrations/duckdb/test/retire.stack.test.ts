import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { documented, inShell, scratchDir } from '#core/testing';
import { pythonEnvironment } from '../../../../tools/stack/src/python.js';
import { CLEAN, openDuckdb, runScript } from '../../sql/test/engines.js';
import { Shop } from '../../sql/test/shop.js';

test("the docs' commands retire a product in DuckDB's own shell, and can be repeated", async () => {
  const dir = scratchDir();
  const { execute, close } = await openDuckdb(join(dir, 'shop.duckdb'));
  const shop = new Shop({ warehouse: 'duckdb', run: (script) => runScript(execute, script), as: () => execute });
  Object.assign(shop, { name: 'old_orders', ports: { sa_old_orders: shop.port } });
  expect(await shop.run()).toEqual(CLEAN);
  await close();
  shop.repo().remove('data-products').toDisk(dir);

  const PATH = [await pythonEnvironment('duckdb-cli'), process.env.PATH].join(delimiter);
  const shell = (script: string) => inShell(script, { cwd: dir, env: { PATH, HOME: dir } });
  const commands = ['dpb retire sa_old_orders | duckdb', 'duckdb'].map((start) => documented('access.md', start));
  const left = `SELECT schema_name, table_name FROM duckdb_schemas() LEFT JOIN duckdb_tables() USING (schema_name)
    WHERE schema_name LIKE 'sa%'`;
  for (const _ of ['once', 'again']) {
    commands.forEach(shell);
    expect(shell(`duckdb -list -noheader shop.duckdb "${left}"`)).toBe('sa_old_orders_private|orders\n');
  }
});
