import { setTimeout } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { ADMIN, PLATFORM } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, ordersTable, Shop, shopsOn, UNMASKED } from '../../sql/test/shop.js';
import type { Server } from './server.js';

const READ = 'SELECT * FROM sa_shop.orders';
const RETRY = 'sa_shop.orders has changed since this transaction began; retry it';
const withId = (id: string) => ORDERS.replace('1 AS id', `${id} AS id`);

/** Readers are never misled, and hardly wait. */
export function readerBehaviour({ emptySite, another, longQuery, sessionOf, untilWaiting }: Server) {
  const { published } = shopsOn(emptySite);
  const snapshot = (role: string) => longQuery(role, 'SELECT 1');

  describe('an open transaction', () => {
    test('keeps a column masked that has stopped being PII, and holds nothing up', async () => {
      const shop = await published();
      const [reading, idle] = [await longQuery('analyst'), await snapshot('analyst')];
      shop.orders.columns[1].pii = false;
      expect(await shop.run(ORDERS.replace('buyer@shop.test', 'hashed'))).toEqual(CLEAN);
      expect([await reading.execute(READ), await idle.execute(READ)]).toEqual([MASKED, MASKED]);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], email: 'hashed' }]);
    });

    test('loses a column that has become PII', async () => {
      const shop = await published();
      const idle = await snapshot('analyst');
      shop.orders.columns[2].pii = true;
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await idle.execute(READ)).toEqual([{ id: 1, email: null, note: null }]);
    });

    test.each([
      ['a type has changed', 0, { name: 'id', type: 'bigint' }, withId('1::bigint')],
      ['a column was added', 3, { name: 'total', type: 'integer' }, `${ORDERS}, 5 AS total`],
    ])('is told to retry where %s', async (_, place, column, select) => {
      const shop = await published();
      const idle = await snapshot('analyst');
      shop.orders.columns[place] = column;
      expect(await shop.run(select)).toEqual(CLEAN);
      await expect(idle.execute(READ)).rejects.toThrow(RETRY);
    });

    test('is told to retry, rather than shown no rows, where it began before the first publish', async () => {
      const shop = new Shop(await emptySite());
      const idle = await snapshot('analyst');
      await shop.run();
      await expect(idle.execute(READ)).rejects.toThrow(RETRY);
    });

    test('does not hold up a change of PII readers, which nobody else notices', async () => {
      const shop = await published();
      const query = await longQuery('analyst');
      Object.assign(shop.port, { readers: ['analyst', 'care'], pii_readers: ['stranger'] });
      const { errors, value } = await shop.call('session.apply_access()');
      expect([errors, value[0]]).toEqual([
        [],
        'hide the PII of sa_shop.orders from care; show the PII of sa_shop.orders to stranger',
      ]);
      expect([await shop.read('care'), await shop.read('stranger')]).toEqual([MASKED, UNMASKED]);
      expect([await shop.read('analyst'), await query.execute(READ)]).toEqual([MASKED, MASKED]);
    });

    test('goes on reading while what the first release published is adopted', async () => {
      const site = await emptySite();
      const shop = new Shop({ ...site, call: undefined });
      await shop.run();
      const [reading, idle] = [await longQuery('care'), await snapshot('care')];
      shop.site.call = site.call;
      expect(await shop.run(withId('2'))).toEqual(CLEAN);
      expect(await reading.execute(`${READ}`)).toEqual(UNMASKED);
      await reading.execute('COMMIT');
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await idle.execute(READ)).toEqual(UNMASKED);
      Object.assign(shop.port, { readers: ['care'], pii_readers: [] });
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('care')).toEqual([{ ...MASKED[0], id: 2 }]);
    });
  });

  describe("someone's view", () => {
    const withReport = async (create = 'CREATE VIEW bi.report') => {
      const shop = await published();
      await shop.site.as('care')(`${create} AS ${READ}`);
      return shop;
    };
    const retype = (shop: Shop, type: string, value: string) => {
      shop.orders.columns[0].type = type;
      return shop.run(withId(`'${value}'::${type}`));
    };

    test('goes on through changes of type, for the values that a cast keeps whole', async () => {
      const shop = await withReport();
      expect(await retype(shop, 'bigint', '2')).toEqual({
        errors: [],
        warnings: containing('changed under bi.report'),
      });
      expect(await shop.read('care', 'bi.report')).toEqual([{ ...UNMASKED[0], id: 2 }]);
      await retype(shop, 'numeric', '3.0');
      expect(await shop.read('care', 'bi.report')).toEqual([{ ...UNMASKED[0], id: 3 }]);
      await retype(shop, 'numeric', '3.5');
      await expect(shop.read('care', 'bi.report')).rejects.toThrow('sa_shop.orders.id has changed from bigint');
      await retype(shop, 'date', '2027-01-05');
      await expect(shop.read('care', 'bi.report')).rejects.toThrow('sa_shop.orders.id has changed from numeric');
    });

    test('that is temporary holds up no change either', async () => {
      const shop = await published();
      const session = another('analyst');
      await session.execute(`CREATE TEMP VIEW mine AS ${READ}`);
      expect((await retype(shop, 'bigint', '2')).errors).toEqual([]);
      expect(await session.execute('SELECT * FROM mine')).toEqual([{ ...MASKED[0], id: 2 }]);
      await session.execute('DROP VIEW mine');
    });

    test('fails on a column that is gone, serves the others, and follows masks and grants', async () => {
      const shop = await withReport();
      shop.orders.columns[2].name = 'remark';
      expect((await shop.run(ORDERS.replace('AS note', 'AS remark'))).warnings).toEqual(
        containing('reading note is an error'),
      );
      await expect(shop.read('care', 'bi.report')).rejects.toThrow('sa_shop.orders.note is gone');
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, remark: 'gift' }]);
      const emails = () => shop.read('care', '(SELECT email FROM bi.report) AS emails');
      expect(await emails()).toEqual([{ email: 'buyer@shop.test' }]);
      Object.assign(shop.port, { readers: ['care'], pii_readers: [] });
      await shop.step('access');
      expect(await emails()).toEqual([{ email: null }]);
      shop.port.readers = [];
      await shop.step('access');
      expect(await emails()).toBe('denied');

      await shop.site.as('care')('DROP VIEW bi.report');
      expect(await shop.run({})).toEqual(CLEAN);
      expect(await shop.read(ADMIN, "pg_views WHERE schemaname = 'sa_shop'")).toHaveLength(1);
    });
  });

  describe('while columns change', () => {
    const addTotal = async (shop: Shop) => {
      for (const table of shop.port.tables) {
        table.columns.push({ name: 'total', type: 'integer' });
        await shop.build(`${ORDERS}, 5 AS total`, table.name);
      }
      return { product: shop.python(), expression: 'session.publish()' };
    };

    test('a reader does not wait for the rows to be copied', async () => {
      const shop = await published();
      const worker = another(PLATFORM);
      expect(await worker.call({ ...(await addTotal(shop)), pauseAt: 'ANALYZE' })).toBe('paused');
      expect(await shop.read('analyst')).toEqual(MASKED);
      expect(await worker.resume()).toMatchObject(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], total: 5 }]);
    });

    test('a worker that freezes is cut off, and told so when it wakes', async () => {
      const shop = await published();
      const worker = another(PLATFORM);
      expect(await worker.call({ ...(await addTotal(shop)), pauseAt: 'CREATE OR REPLACE VIEW' })).toBe('paused');
      const reader = another('analyst');
      expect(await reader.execute(`SET statement_timeout = '30s'; ${READ}`)).toEqual(MASKED);
      expect(await worker.resume()).toMatchObject({ errorType: 'ConnectionLost', errors: containing('run again') });
      expect(await shop.step('publish')).toEqual(CLEAN);
    });

    test('a reader that joins two tables meets no deadlock, and other readers pass', async () => {
      const shop = new Shop(await emptySite());
      shop.port.tables.push(ordersTable('refunds'));
      await shop.run({ orders: ORDERS, refunds: ORDERS });
      const [worker, joiner] = [another(PLATFORM), another('analyst')];
      await worker.call({ ...(await addTotal(shop)), pauseAt: 'RESET (check_option)' });
      await joiner.execute('BEGIN; SELECT * FROM sa_shop.refunds');
      const publishing = worker.resume();
      await untilWaiting(1);
      expect(await joiner.execute(READ)).toEqual(MASKED);
      expect(await shop.read('care', 'sa_shop.refunds')).toEqual(UNMASKED);
      await setTimeout(1200);
      await joiner.execute('COMMIT');
      expect(await publishing).toMatchObject(CLEAN);
    });
  });

  test('a write waits while a publish copies the rows that passed', async () => {
    const shop = await published();
    await shop.build(withId('2'));
    const worker = another(PLATFORM);
    await worker.call({
      product: shop.python(),
      expression: 'session.publish()',
      pauseAt: 'DELETE FROM "sa_shop_published"',
    });
    const writing = sessionOf(ADMIN).execute("SET lock_timeout = '50ms'; UPDATE sa_shop_private.orders SET id = 3");
    await expect(writing).rejects.toThrow('lock timeout');
    await worker.resume();
    expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 2 }]);
  });
}
