import { afterAll, describe, expect, test } from 'vitest';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, shopsOn } from '../../sql/test/shop.js';
import { postgresBehaviour } from './behaviour.js';
import { pgliteSite } from './pglite.js';
import { MEMBERSHIPS, PRODUCT_ROLES, READERS, RESET } from './roles.js';

const site = await pgliteSite(PRODUCT_ROLES, READERS);
await site.as('postgres')(MEMBERSHIPS);
afterAll(() => site.close());

async function emptySite() {
  await site.as('postgres')(RESET);
  return site;
}

postgresBehaviour(emptySite);

describe('the frozen scripts, under a dependent view', () => {
  const withReport = async () => {
    const shop = await shopsOn(emptySite).published();
    await shop.site.as('analyst')('CREATE VIEW bi.report AS SELECT * FROM sa_shop.orders');
    return shop;
  };

  test('a renamed column stays as NULL, with a warning, until the view is gone', async () => {
    const shop = await withReport();
    shop.orders.columns[1].name = 'contact';
    const renamed = ORDERS.replace('AS email', 'AS contact');
    for (const _ of ['once', 'again']) {
      expect(await shop.run(renamed)).toEqual({
        errors: [],
        warnings: ['sa_shop.orders keeps email as NULL, though no longer declared: it is used by bi.report'],
      });
    }
    expect(await shop.read('care')).toEqual([{ id: 1, email: null, note: 'gift', contact: 'buyer@shop.test' }]);
    await shop.site.as('analyst')('DROP VIEW bi.report');
    expect(await shop.run(renamed)).toEqual(CLEAN);
    expect(await shop.read('analyst')).toEqual([{ id: 1, contact: null, note: 'gift' }]);
  });

  test('a change of type fails, names the view, and leaves the old data', async () => {
    const shop = await withReport();
    shop.orders.columns[0].type = 'text';
    const { errors } = await shop.run(ORDERS.replace('1 AS id', "'a1'::text AS id"));
    expect(errors).toEqual(
      containing('cannot change id from integer to text in sa_shop.orders: it is used by bi.report'),
    );
    expect(await shop.read('analyst', 'bi.report')).toEqual(MASKED);
  });
});
