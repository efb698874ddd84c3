import { afterAll, expect, onTestFinished, test } from 'vitest';
import { ADMIN, startPostgres } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from './engines.js';
import { openSession } from './session.js';
import { containing, MASKED, NEXT_ORDERS, ROLE, Shop } from './shop.js';

const server = await startPostgres();
afterAll(() => server.stop());

const STYLES = ['as the driver gives it', 'autocommit', 'in a transaction', 'rows as dicts'];
const CONNECTIONS = [
  ...['psycopg2', 'psycopg'].flatMap((driver) => STYLES.map((style) => [driver, style])),
  ['duckdb', 'autocommit'],
  ['duckdb', 'in a transaction'],
];

test.each(CONNECTIONS)('scripts and the run-time on %s, %s', async (driver, style) => {
  const isDuckdb = driver === 'duckdb';
  const database = await server.createDatabase({ productRoles: [ROLE], readers: ['analyst', 'care'] });
  const session = openSession(isDuckdb ? ':memory:' : database.url(), driver, style);
  onTestFinished(session.kill);
  // Another connection sees only what was committed.
  const read = (role: string, sql: string) => (isDuckdb ? session.execute(sql) : database.query(role, sql));
  const insert = (text: string) => `INSERT INTO s.t VALUES ('${text}')`;

  const outcome = await session.run([
    { statements: ['CREATE SCHEMA s; CREATE TABLE s.t (v text)', insert('100% %s ? $1')] },
    { purpose: 'try', onFailure: 'warning', statements: [insert('undone'), 'SELECT nonsense'] },
    { statements: [`SELECT 'execute' AS kind, $$${insert('executed')}$$ AS text UNION ALL SELECT 'error', '5% bad'`] },
    { statements: [insert('after an error'), "SELECT 'warning' AS kind, 'careful' AS text"] },
    { purpose: 'finish', statements: [insert('undone too'), "SELECT 'execute' AS kind, 'nonsense' AS text"] },
    { statements: [insert('never run')] },
  ]);
  expect(outcome).toEqual({
    errors: ['5% bad', ...containing('could not finish: ')],
    warnings: [...containing('could not try: '), 'careful'],
  });
  const rows = await read(ADMIN, 'SELECT v FROM s.t');
  expect(rows.map(({ v }) => v).sort()).toEqual(['100% %s ? $1', 'after an error', 'executed']);

  const as = (role: string) => (sql: string) => (isDuckdb ? session.execute(sql) : database.execute(role, sql));
  const shop = new Shop({ warehouse: isDuckdb ? 'duckdb' : 'postgres', run: session.run, as });
  // The second run repeats statements often enough for psycopg 3 to prepare them.
  expect([await shop.run(), await shop.run()]).toEqual([CLEAN, CLEAN]);
  expect(await read('analyst', 'SELECT * FROM sa_shop.orders')).toEqual(MASKED);

  shop.site.call = session.call;
  shop.orders.rules = [{ rule: 'primary_key', columns: ['id'] }];
  expect([await shop.run(), await shop.run(NEXT_ORDERS)]).toEqual([CLEAN, CLEAN]);
  expect(await read('analyst', 'SELECT * FROM sa_shop.orders')).toEqual([{ ...MASKED[0], id: 2 }]);
});
