import { describe, expect, test } from 'vitest';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, ordersTable, type Site, shopsOn } from '../../sql/test/shop.js';

/** What a change of the contract does where someone has built a view on the port. */
export function dependentViewBehaviour(emptySite: () => Promise<Site>) {
  const { published } = shopsOn(emptySite);
  const withReport = async () => {
    const shop = await published();
    await shop.site.as('analyst')('CREATE VIEW bi.report AS SELECT * FROM sa_shop.orders');
    return shop;
  };

  describe('under a dependent view', () => {
    test('a new column goes last, wherever the contract has it', async () => {
      const shop = await withReport();
      shop.orders.columns.unshift({ name: 'total', type: 'integer' });
      expect(await shop.run(`${ORDERS}, 5 AS total`)).toEqual(CLEAN);
      expect(Object.keys((await shop.read('analyst'))[0])).toEqual(['id', 'email', 'note', 'total']);
      expect(await shop.read('analyst', 'bi.report')).toEqual(MASKED);
    });

    test('a removed table stays without grants, with a warning, until it returns or the view is gone', async () => {
      const shop = await withReport();
      const remove = async () => {
        shop.port.tables = [ordersTable('refunds')];
        const warning = 'sa_shop.orders is no longer declared, but stays without grants: it is used by bi.report';
        expect(await shop.run({ refunds: ORDERS })).toEqual({ errors: [], warnings: [warning] });
        await shop.step('access');
        expect([await shop.read('care'), await shop.read('analyst', 'bi.report')]).toEqual(['denied', 'denied']);
      };
      await remove();
      shop.port.tables.push(ordersTable());
      expect(await shop.run()).toEqual(CLEAN);
      expect(await shop.read('analyst', 'bi.report')).toEqual(MASKED);
      await remove();
      await shop.site.as('analyst')('DROP VIEW bi.report');
      expect(await shop.run({})).toEqual(CLEAN);
      expect(await shop.read('platform', 'sa_shop_published.orders')).toBe('missing');
    });

    test('the old view of a moved table shows no new rows, and holds up no change', async () => {
      const shop = await withReport();
      shop.orders.columns[0].type = 'text';
      shop.ports.sa_shop_sales = { readers: ['care'], tables: shop.port.tables.splice(0, 1, ordersTable('refunds')) };
      const outcome = await shop.run({ orders: ORDERS.replace('1 AS id', "'a1'::text AS id"), refunds: ORDERS });
      expect(outcome).toEqual({ errors: [], warnings: containing('sa_shop.orders is no longer declared') });
      expect(await shop.read('analyst')).toBe('denied');
      if (shop.site.call) await expect(shop.read('platform')).rejects.toThrow('has moved to another port');
      else expect(await shop.read('platform')).toEqual([]);
      expect(await shop.read('care', 'sa_shop_sales.orders')).toEqual([{ ...MASKED[0], id: 'a1' }]);
    });

    test('a retired product keeps the view, without grants', async () => {
      const shop = await withReport();
      await shop.site.as('platform')(shop.retiring());
      expect([await shop.read('care'), await shop.read('analyst', 'bi.report')]).toEqual(['denied', 'denied']);
    });

    test('the publish mode can be switched back and forth', async () => {
      const shop = await withReport();
      for (const publish of ['direct', 'audited']) {
        shop.settings = { publish };
        expect(await shop.run({})).toEqual(CLEAN);
        expect(await shop.read('analyst', 'bi.report')).toEqual(MASKED);
      }
    });
  });
}
