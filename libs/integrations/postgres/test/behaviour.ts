import { expect, test } from 'vitest';
import { warehouseBehaviour } from '../../sql/test/behaviour.js';
import { CLEAN } from '../../sql/test/engines.js';
import { MASKED, NEXT_ORDERS, ORDERS, ROLE, type Site, shopsOn } from '../../sql/test/shop.js';
import { accessBehaviour } from './access.js';
import { dependentViewBehaviour } from './dependent-views.js';
import { typeBehaviour } from './types.js';

/** What holds on Postgres, whether it runs in this process or as a server. */
export function postgresBehaviour(emptySite: () => Promise<Site>) {
  const { newShop, published } = shopsOn(emptySite);

  warehouseBehaviour(emptySite);
  accessBehaviour(emptySite);
  dependentViewBehaviour(emptySite);
  typeBehaviour(emptySite);

  test('under publish: direct, a view follows a table that was swapped by renaming', async () => {
    const shop = await published({ publish: 'direct' });
    await shop.site.as(ROLE)('ALTER TABLE sa_shop_private.orders RENAME TO old_orders');
    await shop.build(NEXT_ORDERS);
    expect(await shop.step('publish')).toEqual(CLEAN);
    expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 2 }]);
  });

  test('what was published by the first stored format is still managed', async () => {
    const shop = await newShop();
    const stamp = (target: string, details: object) =>
      `COMMENT ON ${target} IS 'Managed by datapatchbay for sa_shop.\n${JSON.stringify({ format: 1, ...details })}'`;
    const view = {
      source: 'sa_shop_published',
      columns: ['id', 'email'],
      pii: ['email'],
      pii_readers: [],
      fingerprint: '',
    };
    await shop.site.as('platform')(`
      CREATE SCHEMA sa_shop; ${stamp('SCHEMA sa_shop', { holds: 'port' })};
      CREATE SCHEMA sa_shop_old; ${stamp('SCHEMA sa_shop_old', { holds: 'port' })};
      CREATE SCHEMA sa_shop_published; ${stamp('SCHEMA sa_shop_published', { holds: 'copies' })};
      CREATE TABLE sa_shop_published.orders AS ${ORDERS}; ${stamp('TABLE sa_shop_published.orders', {})};
      CREATE VIEW sa_shop.orders AS SELECT id, NULL::varchar(40) AS email FROM sa_shop_published.orders;
      ${stamp('VIEW sa_shop.orders', view)}`);
    expect(await shop.step('access')).toEqual(CLEAN);
    expect(await shop.read('care')).toEqual([{ id: 1, email: 'buyer@shop.test' }]);
    expect(await shop.run()).toEqual(CLEAN);
    expect(await shop.read('platform', "pg_namespace WHERE nspname = 'sa_shop_old'")).toEqual([]);
  });
}
