import { describe, expect, test } from 'vitest';
import { CLEAN } from '../../sql/test/engines.js';
import {
  containing,
  MASKED,
  ORDERS,
  ordersTable,
  ROLE,
  Shop,
  type Site,
  shopsOn,
  UNMASKED,
} from '../../sql/test/shop.js';
import { AWKWARD_ROLE } from './roles.js';

/** Who may read what. */
export function accessBehaviour(emptySite: () => Promise<Site>) {
  const { newShop, published } = shopsOn(emptySite);

  describe.each(['audited', 'direct'])('access, under publish: %s', (publish) => {
    test('a reader gets NULL for PII, a PII reader the value, and a stranger nothing', async () => {
      const shop = await published({ publish });
      expect(await shop.read('analyst')).toEqual(MASKED);
      expect(await shop.read('analyst', "sa_shop.orders WHERE email LIKE 'buyer%'")).toEqual([]);
      expect(await shop.read('care')).toEqual(UNMASKED);
      expect(await shop.read('agent')).toEqual(UNMASKED);
      expect(await shop.read('stranger')).toBe('denied');
      await expect(shop.site.as('care')('DELETE FROM sa_shop.orders')).rejects.toThrow('permission denied');
    });

    test('a removed reader and a removed PII reader lose their rights before any build', async () => {
      const shop = await published({ publish });
      await shop.site.as('analyst')('CREATE VIEW bi.report AS SELECT * FROM sa_shop.orders');
      Object.assign(shop.port, { readers: ['care', 'stranger'], pii_readers: [] });
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toBe('denied');
      expect(await shop.read('analyst', 'bi.report')).toBe('denied');
      expect(await shop.read('care')).toEqual(MASKED);
      expect(await shop.read('stranger')).toEqual(MASKED);
    });

    test('default privileges give nobody anything', async () => {
      const shop = Object.assign(await newShop(), { settings: { publish } });
      await shop.site.as('postgres')(`
        ALTER DEFAULT PRIVILEGES FOR ROLE platform, ${ROLE} GRANT ALL ON TABLES TO PUBLIC, stranger;
        ALTER DEFAULT PRIVILEGES FOR ROLE platform GRANT ALL ON SCHEMAS TO PUBLIC, stranger`);
      await shop.step('access');
      await shop.build(ORDERS);
      expect(await shop.read('stranger', 'sa_shop_private.orders')).toBe('denied');
      expect(await shop.step(publish === 'direct' ? 'restore' : 'publish')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
      const open = await shop.site.as('postgres')(`
        SELECT relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace WHERE nspname LIKE 'sa%'
          AND (has_table_privilege('stranger', pg_class.oid, 'SELECT, DELETE') OR has_schema_privilege('stranger', n.oid, 'USAGE, CREATE'))`);
      expect(open).toEqual([]);
    });
  });

  describe('access', () => {
    test('only the product reads its private and published schemas, and it cannot change what is published', async () => {
      const shop = await published();
      for (const relation of ['sa_shop_private.orders', 'sa_shop_published.orders']) {
        expect(await shop.read(ROLE, relation)).toEqual(UNMASKED);
        for (const role of ['analyst', 'care', 'stranger', 'dp_sa_shop2']) {
          expect(await shop.read(role, relation)).toBe('denied');
        }
      }
      await expect(shop.site.as(ROLE)('DELETE FROM sa_shop_published.orders')).rejects.toThrow('permission denied');
    });

    test('a member of a PII role that does not inherit it sees no PII', async () => {
      const shop = await newShop();
      shop.port.readers.push('trainee');
      await shop.run();
      expect(await shop.read('trainee')).toEqual(MASKED);
    });

    test("a PII reader's view does not pass PII on", async () => {
      const shop = await published();
      await shop.site.as('care')(
        'CREATE VIEW bi.mail AS SELECT * FROM sa_shop.orders; GRANT SELECT ON bi.mail TO analyst',
      );
      expect(await shop.read('analyst', 'bi.mail')).toEqual(MASKED);
    });

    test('each port has its own readers and PII readers', async () => {
      const shop = await newShop();
      shop.ports.sa_shop_stock = { readers: ['care'], pii_readers: ['stranger'], tables: [ordersTable('stock')] };
      await shop.run({ orders: ORDERS, stock: ORDERS });
      const stock = (role: string) => shop.read(role, 'sa_shop_stock.stock');
      expect([await stock('analyst'), await stock('care'), await stock('stranger')]).toEqual([
        'denied',
        MASKED,
        UNMASKED,
      ]);
      expect(await shop.read('stranger')).toBe('denied');

      delete shop.ports.sa_shop_stock;
      expect(await shop.step('access')).toEqual(CLEAN);
      expect([await stock('care'), await stock('stranger')]).toEqual(['denied', 'denied']);
    });

    test('a column or table that left the files stays masked, and gains no readers', async () => {
      const shop = await newShop();
      shop.port.tables.push(ordersTable('refunds'));
      await shop.run({ orders: ORDERS, refunds: ORDERS });
      shop.port.tables.pop();
      shop.orders.columns.splice(1, 1);
      Object.assign(shop.port, { readers: ['care', 'stranger'], pii_readers: ['analyst'] });
      expect(await shop.step('access')).toEqual(CLEAN);
      for (const view of ['sa_shop.orders', 'sa_shop.refunds']) {
        expect([await shop.read('care', view), await shop.read('analyst', view)]).toEqual([MASKED, UNMASKED]);
      }
      expect(await shop.read('stranger', 'sa_shop.refunds')).toBe('denied');
    });

    test('grants that were made by hand go, of every kind', async () => {
      const shop = await published();
      const rights = () =>
        shop.site.as('postgres')(`
          SELECT nspname, relname, attname, a.grantee::regrole::text AS role, a.privilege_type, a.is_grantable
          FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid JOIN pg_attribute ON attrelid = c.oid,
            aclexplode(nspacl || relacl || attacl) a
          WHERE nspname LIKE 'sa%' AND a.grantee NOT IN (nspowner, relowner) ORDER BY 1, 2, 3, 4, 5`);
      await shop.site.as(ROLE)('CREATE SEQUENCE sa_shop_private.ids');
      const before = await rights();
      await shop.site.as('platform')(`
        GRANT ALL ON SCHEMA sa_shop, sa_shop_private, sa_shop_published TO PUBLIC, analyst, stranger;
        GRANT SELECT (email) ON sa_shop_published.orders, sa_shop_private.orders, sa_shop.orders TO analyst, agent;
        GRANT ALL ON sa_shop_private.orders, sa_shop_published.orders TO PUBLIC;
        GRANT ALL ON sa_shop.orders TO analyst WITH GRANT OPTION;
        GRANT ALL ON SEQUENCE sa_shop_private.ids TO stranger`);
      await shop.site.as('analyst')('GRANT SELECT ON sa_shop.orders TO stranger, care');
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await rights()).toEqual(before);
    });

    test('a grant that cannot be revoked fails the run, and the others go', async () => {
      const shop = await published();
      await shop.site.as('postgres')(
        'CREATE TABLE sa_shop_private.dump (n int); GRANT SELECT ON sa_shop_private.dump TO PUBLIC',
      );
      shop.port.readers = [];
      expect((await shop.step('access')).errors).toEqual(
        containing('REVOKE SELECT ON TABLE sa_shop_private.dump FROM PUBLIC'),
      );
      expect(await shop.read('analyst')).toBe('denied');

      await expect(shop.site.as('platform')(shop.retiring())).rejects.toThrow('sa_shop_private.dump');
      expect(await shop.read('platform')).toBe('missing');
    });

    test('a mask that was taken off by hand is put back', async () => {
      const shop = await published();
      await shop.site.as('platform')('CREATE OR REPLACE VIEW sa_shop.orders AS SELECT * FROM sa_shop_published.orders');
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('a view that lost its stamp is closed to readers who may not see PII', async () => {
      const site = await emptySite();
      const shop = new Shop({ ...site, call: undefined });
      await shop.run();
      await shop.site.as('platform')("COMMENT ON VIEW sa_shop.orders IS 'Orders'");
      shop.site.call = site.call;
      expect((await shop.step('access')).errors).toEqual(containing('sa_shop.orders is in the way'));
      expect([await shop.read('analyst'), await shop.read('care')]).toEqual(['denied', UNMASKED]);
    });

    test("a stamp on somebody else's schema is ignored", async () => {
      const shop = await published();
      await shop.site.as('postgres')(`
        CREATE SCHEMA sa_theirs AUTHORIZATION stranger; GRANT USAGE ON SCHEMA sa_theirs TO analyst;
        COMMENT ON SCHEMA sa_theirs IS 'Managed by datapatchbay for sa_shop.'`);
      expect(await shop.run()).toEqual(CLEAN);
      expect(await shop.read('analyst', "has_schema_privilege('sa_theirs', 'USAGE') AS ok")).toEqual([{ ok: true }]);
    });

    test('a missing reader is a warning that holds up no revocation', async () => {
      const shop = await published();
      Object.assign(shop.port, { readers: [], pii_readers: ['newcomer', 'care'] });
      expect(await shop.run()).toEqual({ errors: [], warnings: containing('the role newcomer') });
      expect([await shop.read('analyst'), await shop.read('care')]).toEqual(['denied', UNMASKED]);
      await shop.site.as('postgres')('CREATE ROLE newcomer');
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(
        await shop.site.as('postgres')("SELECT has_table_privilege('newcomer', 'sa_shop.orders', 'SELECT') AS ok"),
      ).toEqual([{ ok: true }]);
    });

    test('a product runs without its role, and is handed its tables once the role exists', async () => {
      const shop = await newShop();
      Object.assign(shop, { name: 'late', ports: { sa_late: shop.port } });
      expect(await shop.step('access')).toEqual({ errors: [], warnings: containing('CREATE ROLE dp_sa_late') });
      await shop.site.as('platform')(`CREATE TABLE sa_late_private.orders AS ${ORDERS}`);
      expect(await shop.step('publish')).toEqual(CLEAN);

      await shop.site.as('postgres')('CREATE ROLE dp_sa_late');
      expect((await shop.step('access')).errors).toEqual(containing('GRANT dp_sa_late TO platform'));
      await shop.site.as('postgres')('GRANT dp_sa_late TO platform');
      expect(await shop.step('access')).toEqual(CLEAN);
      const owners = "SELECT tableowner::text AS owner FROM pg_tables WHERE schemaname = 'sa_late_private'";
      expect(await shop.site.as('postgres')(owners)).toEqual([{ owner: 'dp_sa_late' }]);
    });

    test('new naming templates leave nothing to the former role, and no former copy', async () => {
      const shop = await published();
      await shop.site.as(ROLE)('CREATE TABLE sa_shop_private.log (id serial); CREATE SEQUENCE sa_shop_private.ids');
      const names = { role: 'dp_{kind.prefix}_{name}2', published_schema: '{kind.prefix}_{name}_copies' };
      shop.rootSettings = { conventions: { names } };
      expect(await shop.run({})).toEqual(CLEAN);
      for (const relation of ['sa_shop_private.orders', 'sa_shop_private.ids', 'sa_shop_copies.orders']) {
        expect(await shop.read('dp_sa_shop2', relation)).toHaveLength(1);
        expect(await shop.read(ROLE, relation)).toBe('denied');
      }
      expect(await shop.read('platform', 'sa_shop_published.orders')).toBe('missing');
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('a role is taken as written', async () => {
      const shop = await newShop();
      Object.assign(shop.port, { readers: ['current_user'], pii_readers: [AWKWARD_ROLE] });
      expect(await shop.run()).toEqual(CLEAN);
      expect([await shop.read('current_user'), await shop.read(AWKWARD_ROLE)]).toEqual([MASKED, UNMASKED]);
      Object.assign(shop.port, { readers: [], pii_readers: [] });
      expect(await shop.step('access')).toEqual(CLEAN);
      expect([await shop.read('current_user'), await shop.read(AWKWARD_ROLE)]).toEqual(['denied', 'denied']);
    });

    test("another product's port is left alone until that product lets go of it", async () => {
      const shop = await published();
      shop.ports.sa_shop_stock = { readers: ['analyst'], tables: [ordersTable('stock')] };
      await shop.run({ orders: ORDERS, stock: ORDERS });
      const ports = { sa_shop_stock: { readers: ['stranger'], tables: [ordersTable('stock')] } };
      const heir = Object.assign(new Shop(shop.site), { name: 'shop_stock', ports });
      expect((await heir.step('access')).errors).toEqual(containing('sa_shop_stock belongs to another product'));
      expect(await shop.read('analyst', 'sa_shop_stock.stock')).toEqual(MASKED);
      delete shop.ports.sa_shop_stock;
      await shop.run();
      expect((await heir.step('access')).errors).toEqual([]);
    });

    test('a schema that was made beforehand is used, and given back with its comment', async () => {
      const shop = await newShop();
      await shop.site.as('platform')("CREATE SCHEMA sa_shop; COMMENT ON SCHEMA sa_shop IS 'For\nthe shop'");
      expect(await shop.run()).toEqual(CLEAN);
      await shop.site.as('platform')(shop.retiring());
      expect(await shop.read('platform', "obj_description('sa_shop'::regnamespace, 'pg_namespace') AS text")).toEqual([
        { text: 'For\nthe shop' },
      ]);
      expect(await shop.read('analyst')).toBe('denied');
    });
  });
}
