import { describe, expect, test } from 'vitest';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, type Shop, type Site, shopsOn } from '../../sql/test/shop.js';

/** Column types that only Postgres has, or treats in its own way. */
export function typeBehaviour(emptySite: () => Promise<Site>) {
  const { newShop } = shopsOn(emptySite);

  test('a length or precision in the contract must be met', async () => {
    const { errors } = await (await newShop()).run(ORDERS.replace('(40)', '(50)'));
    expect(errors).toEqual(containing('declared as character varying(40), but was built as character varying(50)'));
  });

  test('arrays, enums and collations are published as they were built', async () => {
    const shop = await newShop();
    await shop.site.as('analyst')("CREATE TYPE bi.mood AS ENUM ('glad')");
    shop.orders.columns = [
      { name: 'tags', type: 'text[]', pii: true },
      { name: 'mood', type: 'bi.mood', pii: true },
      { name: 'code', type: 'text', pii: true },
    ];
    for (const publish of ['audited', 'audited', 'direct']) {
      shop.settings = { publish };
      expect(await shop.run(`SELECT ARRAY['a'] AS tags, 'glad'::bi.mood AS mood, 'b' COLLATE "C" AS code`)).toEqual(
        CLEAN,
      );
      expect(await shop.read('care')).toEqual([{ tags: ['a'], mood: 'glad', code: 'b' }]);
    }
  });

  describe.each(['audited', 'direct'])('a domain that forbids NULL, under publish: %s', (publish) => {
    const WITH_PHONE = `${ORDERS}, '555'::bi.phone AS phone`;
    const phones = (shop: Shop, role: string) => shop.read(role, '(SELECT phone FROM sa_shop.orders) AS phones');

    async function shopWithDomain(constraint = 'NOT NULL') {
      const shop = Object.assign(await newShop(), { settings: { publish } });
      await shop.site.as('analyst')(`CREATE DOMAIN bi.phone AS text ${constraint}`);
      shop.orders.columns.push({ name: 'phone', type: 'bi.phone', pii: true });
      return shop;
    }

    test.each(['NOT NULL', 'CHECK (VALUE IS NOT NULL)'])('by %s is masked, and keeps its type', async (constraint) => {
      const shop = await shopWithDomain(constraint);
      expect(await shop.run(WITH_PHONE)).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], phone: null }]);
      expect(await phones(shop, 'care')).toEqual([{ phone: '555' }]);
      const type = 'SELECT pg_typeof(phone)::text AS type FROM sa_shop.orders';
      expect(await shop.site.as('analyst')(type)).toEqual([{ type: 'bi.phone' }]);
    });

    test('can be added to a published table, and removed', async () => {
      const shop = await shopWithDomain();
      const phone = shop.orders.columns.pop();
      expect(await shop.run()).toEqual(CLEAN);
      shop.orders.columns.push(phone);
      expect(await shop.run(WITH_PHONE)).toEqual(CLEAN);
      expect(await phones(shop, 'care')).toEqual([{ phone: '555' }]);
      shop.orders.columns.pop();
      expect(await shop.run()).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('can go under a dependent view', async () => {
      const shop = await shopWithDomain();
      await shop.run(WITH_PHONE);
      await shop.site.as('analyst')('CREATE VIEW bi.report AS SELECT phone FROM sa_shop.orders');
      shop.orders.columns.pop();
      expect(await shop.run({})).toEqual({ errors: [], warnings: containing('phone') });
      const report = shop.read('analyst', 'bi.report');
      if (shop.site.call) await expect(report).rejects.toThrow('sa_shop.orders.phone is gone');
      else expect(await report).toEqual([{ phone: null }]);
    });

    test('is NULL where the build left it out and the audit only warns', async () => {
      const shop = await shopWithDomain();
      Object.assign(shop.settings, { severity: 'warning' });
      await shop.run(WITH_PHONE);
      expect(await shop.run()).toEqual({ errors: [], warnings: containing('but is missing') });
      expect(await phones(shop, 'care')).toEqual([{ phone: null }]);
    });
  });
}
