import { describe, expect, test } from 'vitest';
import { documented, inShell } from '#core/testing';
import { ADMIN, PLATFORM } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, NEXT_ORDERS, ORDERS, ordersTable, Shop, shopsOn, UNMASKED } from '../../sql/test/shop.js';
import type { Server } from './server.js';

export function otherSessionBehaviour(server: Server) {
  const { emptySite, another, longQuery, untilWaiting } = server;

  describe('beside other sessions', () => {
    const NEXT = [{ ...MASKED[0], id: 2 }];
    const { published } = shopsOn(emptySite);

    /** Makes a publish wait between the DELETE and the INSERT of a copy, until the returned session ends. */
    async function holdInMidCopy(table: string) {
      await server.sessionOf(PLATFORM).execute(`
      CREATE FUNCTION sa_shop_published.wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
        AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
      CREATE TRIGGER wait BEFORE INSERT ON sa_shop_published.${table} EXECUTE FUNCTION sa_shop_published.wait()`);
      return longQuery(ADMIN, 'SELECT pg_advisory_xact_lock(1)');
    }

    test('a long query holds up neither a revocation nor a publish, and keeps its own rows', async () => {
      const shop = await published();
      const query = await longQuery('care');
      const snapshot = await longQuery('care', 'SELECT 1');
      shop.port.readers = [];
      expect(await shop.run(NEXT_ORDERS)).toEqual(CLEAN);
      expect(await shop.read('analyst')).toBe('denied');
      expect(await shop.read('platform')).toEqual(NEXT);
      for (const reader of [query, snapshot])
        expect(await reader.execute('SELECT * FROM sa_shop.orders')).toEqual(UNMASKED);
    });

    test('where a column became PII and a long query blocks the mask, only PII readers keep the view', async () => {
      const shop = new Shop(await emptySite());
      Object.assign(shop.port, { readers: ['analyst', 'stranger'], pii_readers: ['care', 'trainee'] });
      await shop.run();
      const query = await longQuery('care');
      shop.port.readers = ['analyst', 'trainee'];
      shop.orders.columns[2].pii = true;
      const { errors } = await shop.step('access');
      expect(errors).toEqual(containing('could not apply the mask of sa_shop.orders'));
      expect([await shop.read('stranger'), await shop.read('analyst')]).toEqual(['denied', 'denied']);
      expect([await shop.read('trainee'), await shop.read('care')]).toEqual([UNMASKED, UNMASKED]);

      await query.execute('COMMIT');
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
    });

    test('a revocation is in force while the mask still waits for its lock', async () => {
      const shop = await published();
      const query = await longQuery('care');
      shop.port.readers = [];
      shop.orders.columns[2].pii = true;
      const access = shop.step('access');
      await untilWaiting(1);
      expect(await shop.read('analyst', "has_schema_privilege('sa_shop', 'USAGE') AS ok")).toEqual([{ ok: false }]);
      await query.execute('COMMIT');
      await access;
    });

    test('a change of columns gives up on a long query, and leaves the old data', async () => {
      const shop = await published();
      await longQuery('care');
      shop.orders.columns.push({ name: 'total', type: 'integer' });
      const { errors } = await shop.run(`${NEXT_ORDERS}, 5 AS total`);
      expect(errors).toEqual(containing('another session holds a lock on sa_shop_published.orders; end that session'));
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('a run that is killed in mid-publish leaves the previous data in every table', async () => {
      const shop = new Shop(await emptySite());
      shop.port.tables.push(ordersTable('refunds'));
      await shop.run({ orders: ORDERS, refunds: ORDERS });
      const both = async () => [await shop.read('analyst'), await shop.read('analyst', 'sa_shop.refunds')];
      for (const table of ['orders', 'refunds']) await shop.build(NEXT_ORDERS, table);
      const hold = await holdInMidCopy('refunds');
      const victim = another(PLATFORM);
      const publishing = victim
        .call({ product: shop.python(), expression: 'session.publish()' })
        .catch(({ message }) => message);
      await untilWaiting(1);
      expect(await both()).toEqual([MASKED, MASKED]);

      await victim.kill();
      expect(await publishing).toBe('the session ended');
      await hold.execute('COMMIT');
      // This waits for the server to finish, and roll back, what the killed run had sent.
      await server.sessionOf(ADMIN).execute('BEGIN; LOCK sa_shop_published.refunds; COMMIT');
      expect(await both()).toEqual([MASKED, MASKED]);
      expect(await shop.step('publish')).toEqual(CLEAN);
      expect(await both()).toEqual([NEXT, NEXT]);
    });

    test('two publishes at once do not double the rows, whatever the default isolation', async () => {
      const shop = await published();
      await shop.build(NEXT_ORDERS);
      const hold = await holdInMidCopy('orders');
      const runs = [another(PLATFORM), another(PLATFORM)].map(async (session) => {
        await session.execute("SET default_transaction_isolation = 'repeatable read'");
        const { errors, warnings } = await session.call({ product: shop.python(), expression: 'session.publish()' });
        return { errors, warnings };
      });
      await untilWaiting(2);
      await hold.execute('COMMIT');
      expect(await Promise.all(runs)).toEqual([CLEAN, CLEAN]);
      expect(await shop.read('analyst')).toEqual(NEXT);
    });

    test('what dpb retire prints runs in psql', async () => {
      const shop = await published();
      const dir = shop.repo().remove('data-products').toDisk();
      const env = { ...process.env, DPB_CONNECTION_WAREHOUSE: server.database.url() };
      inShell(documented('access.md', 'dpb retire sa_old_orders | psql').replace('old_orders', 'shop'), {
        cwd: dir,
        env,
      });
      const schemas = await server.database.query(ADMIN, "SELECT nspname FROM pg_namespace WHERE nspname LIKE 'sa%'");
      expect(schemas).toEqual([{ nspname: 'sa_shop_private' }]);
    });
  });
}
