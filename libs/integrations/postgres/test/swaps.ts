import { describe, expect, test } from 'vitest';
import { ADMIN, PLATFORM } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from '../../sql/test/engines.js';
import { ROLE, Shop, type Site } from '../../sql/test/shop.js';
import type { Server } from './server.js';

const COPY = 'sa_shop_published.orders';
const SUMMARY = 'SELECT count(*)::int AS n, max(note) AS note, max(email) AS email FROM sa_shop.orders';
const large = (note: string, id = 'id') =>
  `SELECT ${id} AS id, 'a'::varchar(40) AS email, '${note}'::text AS note FROM generate_series(1, 100000) AS id`;
const summary = (note: string, email: string = null) => [{ n: 100000, note, email }];
const onIndex = (statement: string) => `DO $$ BEGIN EXECUTE (SELECT format('${statement}', oid::regclass, relname)
  FROM pg_class WHERE relname LIKE 'dpb_index_orders%'); END $$`;

/** A large table that was rebuilt takes the place of its copy. */
export function swapBehaviour({ emptySite, another, longQuery, untilWaiting }: Server) {
  const published = async (site?: Site) => {
    const shop = new Shop(site ?? (await emptySite()));
    shop.orders.rules = [{ rule: 'primary_key', columns: ['id'] }];
    expect(await shop.run(large('first'))).toEqual(CLEAN);
    return shop;
  };
  const tables = async (shop: Shop) => {
    const found = await shop.read(ADMIN, "pg_tables WHERE schemaname = 'sa_shop_published' ORDER BY tablename");
    return found.map(({ tablename }) => tablename.replace(/_[0-9a-f]{12}$/, ''));
  };
  const identity = async (shop: Shop) => (await shop.read(ADMIN, `CAST('${COPY}'::regclass AS int) AS id`))[0].id;
  const isSwapped = async (shop: Shop, note = 'second') => {
    const before = await identity(shop);
    expect(await shop.run(large(note))).toEqual(CLEAN);
    expect(await shop.site.as('analyst')(SUMMARY)).toEqual(summary(note));
    return before !== (await identity(shop));
  };
  const plan = async (shop: Shop, sql: string) => JSON.stringify(await shop.site.as('analyst')(`EXPLAIN ${sql}`));

  describe('a large table that was made anew', () => {
    test('is swapped in with its indexes and rights, and later publishes write only what changed', async () => {
      const shop = await published();
      shop.orders.indexes = [['note']];
      expect([await isSwapped(shop, 'first'), await isSwapped(shop)]).toEqual([true, true]);
      expect([await tables(shop), await shop.ask('session.plan()')]).toEqual([['orders'], []]);
      expect(await plan(shop, 'SELECT * FROM sa_shop.orders WHERE id = 7')).toContain('using dpb_index_orders');
      expect(await shop.site.as('care')(SUMMARY)).toEqual(summary('second', 'a'));

      await shop.site.as(ROLE)("UPDATE sa_shop_private.orders SET note = 'third' WHERE id = 1");
      expect(await shop.step('publish')).toEqual(CLEAN);
      const writes = `(SELECT count(*)::int AS n FROM ${COPY} GROUP BY xmin::text ORDER BY 1) AS writes`;
      expect(await shop.read(ROLE, writes)).toEqual([{ n: 1 }, { n: 99999 }]);
    });

    test('leaves each older snapshot its rows and masks, until the last has ended', async () => {
      const shop = await published();
      const oldest = await longQuery('analyst', 'SELECT 1');
      expect(await isSwapped(shop)).toBe(true);
      const join = 'SELECT * FROM generate_series(1, 3) AS id JOIN sa_shop.orders USING (id)';
      expect(await plan(shop, join)).not.toContain('Seq Scan on orders');

      const older = await longQuery('care', 'SELECT 1');
      shop.orders.columns[2].pii = true;
      expect(await shop.run(large('third'))).toEqual(CLEAN);
      expect([await oldest.execute(SUMMARY), await older.execute(SUMMARY)]).toEqual([
        summary(null),
        summary('second', 'a'),
      ]);
      expect([await tables(shop), await shop.ask('session.plan()')]).toEqual([['dpb_earlier', 'orders'], []]);

      await Promise.all([oldest.execute('COMMIT'), older.execute('COMMIT')]);
      const before = await identity(shop);
      expect(await shop.run(large('fourth'))).toEqual(CLEAN);
      expect([await tables(shop), before === (await identity(shop))]).toEqual([['orders'], false]);
    });

    test('keeps the values masked for an older snapshot, where a column stops being PII', async () => {
      const shop = await published();
      const idle = await longQuery('analyst', 'SELECT 1');
      shop.orders.columns[1].pii = false;
      expect(await shop.run(large('second'))).toEqual(CLEAN);
      expect(await idle.execute(SUMMARY)).toEqual(summary('first'));
      expect(await shop.site.as('analyst')(SUMMARY)).toEqual(summary('second', 'a'));
    });

    test('leaves its rows to a snapshot from before what the first release published was adopted', async () => {
      const site = await emptySite();
      const shop = await published({ ...site, call: undefined });
      const idle = await longQuery('care', 'SELECT 1');
      shop.site.call = site.call;
      expect(await isSwapped(shop)).toBe(true);
      expect(await idle.execute(SUMMARY)).toEqual(summary('first', 'a'));
    });

    test('tells an older snapshot to retry where a type has changed too, and keeps a view on the port', async () => {
      const shop = await published();
      await shop.site.as(ADMIN)('CREATE VIEW sa_shop_private.report AS SELECT max(id) AS id FROM sa_shop.orders');
      const [idle, before] = [await longQuery('analyst', 'SELECT 1'), await identity(shop)];
      shop.orders.columns[0].type = 'bigint';
      expect((await shop.run(large('second', 'id::bigint'))).errors).toEqual([]);
      await expect(idle.execute(SUMMARY)).rejects.toThrow('retry it');
      expect([await tables(shop), before === (await identity(shop))]).toEqual([['orders'], false]);
      expect(await shop.read(ADMIN, 'sa_shop_private.report')).toEqual([{ id: 100000 }]);
    });

    test('is written in place under a long query', async () => {
      const shop = await published();
      const query = await longQuery('analyst', SUMMARY);
      expect(await isSwapped(shop)).toBe(false);
      expect(await query.execute(SUMMARY)).toEqual(summary('first'));
    });

    test.each([
      ['a long query', 'analyst', SUMMARY],
      ['a backup', ADMIN, 'SELECT 1'],
    ])('is written in place where %s begins while the new table is filled', async (_what, role, sql) => {
      const shop = await published();
      const before = await identity(shop);
      await shop.build(large('second'));
      expect(await shop.step('audit')).toEqual(CLEAN);
      const gate = await longQuery('care', 'SELECT pg_advisory_xact_lock(1)');
      await shop.site.as(ADMIN)(`CREATE FUNCTION sa_shop_published.wait() RETURNS event_trigger LANGUAGE plpgsql
          SET lock_timeout = 0 AS 'BEGIN PERFORM pg_advisory_xact_lock(1); END';
        CREATE EVENT TRIGGER wait ON ddl_command_end WHEN TAG IN ('CREATE INDEX') EXECUTE FUNCTION sa_shop_published.wait()`);
      const publishing = shop.step('publish');
      await untilWaiting(1);
      const query = await longQuery(role, sql);
      await gate.execute('COMMIT');
      expect(await publishing).toEqual(CLEAN);
      expect(await query.execute('SELECT max(note) AS note FROM sa_shop.orders')).toEqual([{ note: 'first' }]);
      expect(await shop.site.as('analyst')(SUMMARY)).toEqual(summary('second'));
      expect([await tables(shop), await identity(shop)]).toEqual([['orders'], before]);
    });

    test('is written in place for a backup that has its snapshot, and no lock yet', async () => {
      const shop = await published();
      const backup = await longQuery(ADMIN, 'SELECT 1');
      expect(await isSwapped(shop)).toBe(false);
      expect(await backup.execute(`SELECT count(*)::int AS n FROM ${COPY}`)).toEqual([{ n: 100000 }]);
    });

    test('is written in place for a pg_dump that is about to take its snapshot', async () => {
      const shop = await published();
      await another(ADMIN).execute("SET application_name = 'pg_dump'");
      expect(await isSwapped(shop)).toBe(false);
    });

    test.each([
      `CREATE INDEX mine ON ${COPY} (email)`,
      `CREATE VIEW sa_shop_published.mine AS SELECT id FROM ${COPY}`,
      `ALTER TABLE ${COPY} SET (fillfactor = 90)`,
      `ALTER TABLE ${COPY} ALTER note SET STATISTICS 500`,
      `ALTER TABLE ${COPY} ALTER note SET STORAGE external`,
      `ALTER TABLE ${COPY} ALTER note SET COMPRESSION pglz`,
      `ALTER TABLE ${COPY} SET (toast.autovacuum_enabled = false)`,
      `COMMENT ON TABLE ${COPY} IS 'Never swapped'`,
      'ALTER VIEW sa_shop.orders SET (security_barrier = true)',
      onIndex('ALTER INDEX %s SET (fillfactor = 50)'),
      onIndex("COMMENT ON INDEX %s IS ''The key''"),
      onIndex(`CLUSTER ${COPY} USING %2$s`),
    ])('is written in place after %s', async (sql) => {
      const shop = await published();
      await shop.site.as(PLATFORM)(sql);
      expect(await isSwapped(shop)).toBe(false);
    });
  });
}
