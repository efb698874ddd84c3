import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dpb, PROJECT_ROOT, TestRepo } from '#core/testing';

const BUILD = `import os, sqlite3

def build():
    with sqlite3.connect("shop.db") as connection:
        connection.executescript(f"""
            drop table if exists sa_shop_private__orders;
            create table sa_shop_private__orders as select {os.environ["ORDER_ID"]} as id, 'buyer@shop.test' as email
        """)
`;

/** A repo that has datapatchbay and the plugin installed as packages. */
function repoWithPlugin(settings = '') {
  const dir = new TestRepo({
    'datapatchbay.yaml': `schema_version: 1\nplugins: [dpb-sqlite]\nwarehouse: sqlite\norchestrator: local\n${settings}`,
    'data-products/sa_shop/dataproduct.yaml':
      '{ schema_version: 1, name: shop, kind: source-aligned, owner: Shop team, outputs: [sa_shop] }',
    'data-products/sa_shop/outputs/sa_shop/port.yaml': 'schema_version: 1',
    'data-products/sa_shop/outputs/sa_shop/orders.yaml': `schema_version: 1
name: orders
columns: [{ name: id, type: integer, rules: [not_null] }, { name: email, type: text, pii: true }]
build: { entrypoint: build.py:build }`,
    'data-products/sa_shop/build.py': BUILD,
  }).toDisk();
  cpSync(join(import.meta.dirname, 'sqlite-warehouse'), join(dir, 'node_modules/dpb-sqlite'), { recursive: true });
  symlinkSync(PROJECT_ROOT, join(dir, 'node_modules/datapatchbay'));
  return dir;
}

test('a warehouse from a package audits, publishes and retires', () => {
  const dir = repoWithPlugin();
  const python = (args: string[], env = {}) =>
    spawnSync('python3', args, { cwd: dir, encoding: 'utf8', env: { ...process.env, ...env } });
  const run = (ORDER_ID: string) =>
    python(['generated/sa_shop.py'], { ORDER_ID, DPB_CONNECTION_WAREHOUSE: 'sqlite:shop.db' });
  const query = (sql: string) =>
    python(['-c', 'import sqlite3, sys; print(*sqlite3.connect("shop.db").execute(sys.argv[1]))', sql]).stdout.trim();

  expect(dpb(dir, ['generate'])).toMatchObject({ status: 0 });
  expect(run('1')).toMatchObject({ status: 0 });
  expect(run('null')).toMatchObject({ status: 1, stderr: expect.stringContaining('orders.id is null') });
  expect(query('select * from sa_shop__orders')).toBe('(1, None)');
  expect(query(dpb(dir, ['retire', 'sa_shop']).stdout)).toBe(`('DROP TABLE "sa_shop__orders";',)`);
});

test('what it refuses is a problem of validate', () => {
  const { status, stderr } = dpb(repoWithPlugin('publish: direct'), ['validate']);
  expect(status).toBe(1);
  expect(stderr).toMatch(/SQLite has no publish: direct.*\[generate-refused\]/);
});

test('it type-checks against the shipped declarations', () => {
  const tsc = join(PROJECT_ROOT, 'node_modules/typescript/bin/tsc');
  const options = ['--noEmit', '--strict', '--allowJs', '--checkJs', '--module', 'nodenext', '--skipLibCheck'];
  const cwd = join(repoWithPlugin(), 'node_modules/dpb-sqlite');
  const checked = spawnSync(process.execPath, [tsc, ...options, 'index.js'], { cwd, encoding: 'utf8' });
  expect(checked).toMatchObject({ status: 0, stdout: '' });
});
