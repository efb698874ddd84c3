import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { ADMIN } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, ROLE, type Shop, shopsOn } from '../../sql/test/shop.js';
import type { Server } from './server.js';

const BUILT = 'sa_shop_private.orders';
const COPY = 'sa_shop_published.orders';
const rows = (from: number, to: number, note = "'gift'") =>
  `SELECT id, 'a'::varchar(40) AS email, ${note}::text AS note FROM generate_series(${from}, ${to}) AS id`;

/** A publish costs what changed. */
export function copyBehaviour({ emptySite, another }: Server) {
  const { newShop } = shopsOn(emptySite);
  const keyed = async (select = rows(1, 300)) => {
    const shop = await newShop();
    shop.orders.rules = [{ rule: 'primary_key', columns: ['id'] }];
    expect(await shop.run(select)).toEqual(CLEAN);
    return shop;
  };
  const differences = (shop: Shop) =>
    shop.read(
      ROLE,
      `((TABLE ${BUILT} EXCEPT ALL TABLE ${COPY}) UNION ALL (TABLE ${COPY} EXCEPT ALL TABLE ${BUILT})) AS d`,
    );
  const lastWritten = async (shop: Shop) => {
    const sql = `SELECT count(*)::int AS n FROM ${COPY} GROUP BY xmin::text::bigint ORDER BY xmin::text::bigint DESC`;
    return (await shop.site.as(ROLE)(sql))[0].n;
  };
  const indexes = async (shop: Shop) => {
    const found = await shop.read(ADMIN, "pg_indexes WHERE schemaname = 'sa_shop_published'");
    return found.map(({ indexdef }) => indexdef.replace(/INDEX.*btree /, '')).sort();
  };

  describe('the copy of a table with a key', () => {
    test('gets only the rows that changed, also from a rebuild', async () => {
      const shop = await keyed();
      await shop.site.as(ROLE)(`INSERT INTO ${BUILT} ${rows(301, 305)}; UPDATE ${BUILT} SET note = NULL WHERE id < 3`);
      const { statements } = await shop.call('session.publish()');
      expect([await lastWritten(shop), await differences(shop)]).toEqual([7, []]);
      expect(statements.join()).not.toContain('DELETE FROM "sa_shop_published"');
      await shop.run(rows(1, 306));
      expect([await lastWritten(shop), await differences(shop)]).toEqual([3, []]);
    });

    test('equals the table after any writes', async () => {
      const id = fc.integer({ min: 1, max: 400 });
      const write = fc.oneof(
        id.map(
          (n) =>
            `INSERT INTO ${BUILT} SELECT * FROM (${rows(n, n + 9)}) AS n WHERE id NOT IN (SELECT id FROM ${BUILT})`,
        ),
        fc
          .tuple(id, id)
          .map(([n, m]) => `UPDATE ${BUILT} SET note = nullif(${m % 3}, 0) WHERE id % ${1 + (n % 20)} = 0`),
        id.map((n) => `DELETE FROM ${BUILT} WHERE id BETWEEN ${n} AND ${n + 9}`),
        id.map((n) => `UPDATE ${BUILT} SET id = (SELECT max(id) + 1 FROM ${BUILT}) WHERE id = ${n}`),
        id.map((n) => `TRUNCATE ${BUILT}; INSERT INTO ${BUILT} ${rows(n % 50, 300)}`),
        id.map((n) => `ALTER TABLE ${BUILT} DROP COLUMN note, ADD COLUMN note text DEFAULT '${n}'`),
        fc.constantFrom(`VACUUM FREEZE ${BUILT}`, `VACUUM FULL ${BUILT}`),
      );
      const shop = await keyed();
      const product = shop.python();
      for (const writes of fc.sample(fc.array(write, { maxLength: 3 }), fuzzing(30))) {
        for (const sql of writes) await shop.site.as(ROLE)(sql);
        expect(await shop.site.call({ product, expression: 'session.publish()' })).toMatchObject(CLEAN);
        expect(await differences(shop), writes.join('; ')).toEqual([]);
      }
    });

    test('gets a row from a transaction that is older than the last publish', async () => {
      const shop = await keyed();
      const writer = another(ROLE);
      await writer.execute('BEGIN; SELECT pg_current_xact_id()');
      await shop.site.as(ROLE)(`INSERT INTO ${BUILT} ${rows(301, 301)}`);
      await shop.step('publish');
      await writer.execute(`UPDATE ${BUILT} SET note = 'late' WHERE id = 1; COMMIT`);
      expect([await shop.step('publish'), await differences(shop)]).toEqual([CLEAN, []]);
    });

    test('gets the old rows of a partition that takes the place of another', async () => {
      const shop = await keyed();
      await shop.site.as(ROLE)(`DROP TABLE ${BUILT};
        CREATE TABLE sa_shop_private.a AS ${rows(1, 9)}; CREATE TABLE sa_shop_private.b AS ${rows(1, 9, "'b'")};
        CREATE TABLE ${BUILT} (LIKE sa_shop_private.a) PARTITION BY RANGE (id);
        ALTER TABLE ${BUILT} ATTACH PARTITION sa_shop_private.a DEFAULT`);
      await shop.step('publish');
      await shop.site.as(ROLE)(
        `DROP TABLE sa_shop_private.a; ALTER TABLE ${BUILT} ATTACH PARTITION sa_shop_private.b DEFAULT`,
      );
      expect([await shop.step('publish'), await differences(shop)]).toEqual([CLEAN, []]);
    });

    test('can be made from a materialized view', async () => {
      const shop = await keyed();
      await shop.site.as(ROLE)(`DROP TABLE ${BUILT}; CREATE MATERIALIZED VIEW ${BUILT} AS ${rows(1, 9, 'random()')}`);
      for (const _ of ['once', 'again']) {
        await shop.site.as(ROLE)(`REFRESH MATERIALIZED VIEW ${BUILT}`);
        expect([await shop.step('publish'), await differences(shop)]).toEqual([CLEAN, []]);
      }
    });

    test("has the contract's indexes, which readers use, those made by hand, and statistics", async () => {
      const shop = await keyed(rows(1, 5000));
      await shop.site.as('platform')(`CREATE INDEX mine ON ${COPY} (email)`);
      shop.orders.indexes = [['note', 'id']];
      expect(await shop.ask('session.plan()')).toMatchObject([{ text: `index ${COPY} on (note, id)` }]);
      await shop.run({});
      expect(await indexes(shop)).toEqual(['CREATE (email)', 'CREATE (note, id)', 'CREATE UNIQUE (id)']);
      const plan = await shop.site.as('analyst')('EXPLAIN SELECT * FROM sa_shop.orders WHERE id = 7');
      expect(JSON.stringify(plan)).toContain('Index Scan using dpb_index_orders');
      expect(await shop.read(ADMIN, `pg_class WHERE oid = '${COPY}'::regclass`)).toMatchObject([{ reltuples: 5000 }]);

      Object.assign(shop.orders, { rules: [], indexes: undefined });
      expect(await shop.run(`${ORDERS} UNION ALL ${ORDERS}`)).toEqual(CLEAN);
      expect(await indexes(shop)).toEqual(['CREATE (email)']);
    });

    test('keeps its rows and columns where a view on the copy itself holds up a change', async () => {
      const shop = await keyed(ORDERS);
      await shop.site.as(ROLE)(`CREATE VIEW sa_shop_private.before AS SELECT id FROM ${COPY}`);
      shop.orders.columns[0].type = 'bigint';
      const wider = ORDERS.replace('1 AS id', '2::bigint AS id');
      expect((await shop.run(wider)).errors).toEqual(containing('is used by sa_shop_private.before'));
      expect(await shop.read('analyst')).toEqual(MASKED);
      await shop.site.as(ROLE)('DROP VIEW sa_shop_private.before');
      expect(await shop.run(wider)).toEqual(CLEAN);
      expect(await indexes(shop)).toEqual(['CREATE UNIQUE (id)']);
      expect(await shop.read(ROLE, COPY)).toEqual([{ id: 2, email: 'buyer@shop.test', note: 'gift' }]);
    });
  });
}
