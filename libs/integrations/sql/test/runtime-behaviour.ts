import { describe, expect, test } from 'vitest';
import { CLEAN } from './engines.js';
import { containing, MASKED, NEXT_ORDERS, ORDERS, ordersTable, ROLE, Shop, type Site, shopsOn } from './shop.js';

const BAD_ORDERS = ORDERS.replace('1 AS id', 'CAST(NULL AS integer) AS id');

/** What the run-time adds, on every warehouse, to what the frozen scripts do. */
export function runtimeBehaviour(emptySite: () => Promise<Site>) {
  const { newShop, published } = shopsOn(emptySite);
  const checked = async () => {
    const shop = await newShop();
    shop.orders.columns[0].rules = ['not_null'];
    return shop.firstRun();
  };

  describe('what is published is what passed', () => {
    test.each([
      "INSERT INTO sa_shop_private.orders VALUES (NULL, 'a', 'b')",
      'UPDATE sa_shop_private.orders SET id = NULL',
      'ALTER TABLE sa_shop_private.orders DROP COLUMN id; ALTER TABLE sa_shop_private.orders ADD COLUMN id integer',
      `DROP TABLE sa_shop_private.orders; CREATE TABLE sa_shop_private.orders AS ${BAD_ORDERS}`,
    ])('after the audit: %s', async (write) => {
      const shop = await checked();
      await shop.build(NEXT_ORDERS);
      expect(await shop.step('audit')).toEqual(CLEAN);
      for (const statement of write.split('; ')) await shop.site.as(ROLE)(statement);
      expect((await shop.step('publish')).errors).toEqual(['orders.id: not_null is broken: 1 row(s)']);
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test("an older run's publish refuses the rows that a later run's audit failed", async () => {
      const shop = await checked();
      await shop.run(BAD_ORDERS);
      expect(await shop.call('session.publish()', { runId: 'older' })).toMatchObject({ errorType: 'BrokenRules' });
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('an audit is repeated for a new rule, and not where nothing has changed', async () => {
      const shop = await checked();
      expect((await shop.call('session.publish()')).statements.join()).not.toContain('"id" IS NULL');
      shop.orders.rules = [{ rule: 'row_count', min: 2 }];
      expect((await shop.step('publish')).errors).toEqual(containing('row_count (min 2) is broken'));
    });

    test('a private table counts, and so does a table that a sql rule reads', async () => {
      const shop = await newShop();
      shop.inputTables = [{ ...ordersTable('raw'), rules: [{ rule: 'row_count', max: 1 }] }];
      const sql = 'select 1 from sa_shop_private.orders where id not in (select id from sa_shop_private.raw)';
      shop.orders.rules = [{ rule: 'sql', sql }];
      expect(await shop.run({ raw: ORDERS, orders: ORDERS })).toEqual(CLEAN);
      await shop.build(`${NEXT_ORDERS} UNION ALL ${NEXT_ORDERS}`, 'raw');
      expect((await shop.step('publish')).errors).toEqual(containing('raw: row_count', 'orders: sql'));
    });

    test('a templated rule is checked as its build compiled it, also when the publish checks again', async () => {
      const shop = await newShop();
      shop.orders.rules = [{ rule: 'sql', sql: 'TEMPLATE' }];
      const product = shop.python().replace('"TEMPLATE"', '"{{ this }}", compiled_as="even"');
      const errorsOf = async (expression: string) => (await shop.site.call({ product, expression })).errors;
      await shop.step('access');
      await shop.build(ORDERS);
      expect(await errorsOf('session.publish()')).toEqual(containing('its build has not compiled it'));
      expect(
        await errorsOf('session.audit("orders", {"even": "select 1 from sa_shop_private.orders where id = 2"})'),
      ).toEqual([]);
      await shop.build(NEXT_ORDERS);
      expect(await errorsOf('session.publish()')).toEqual(containing('is broken: 1 row(s)'));
    });
  });

  describe('a broken rule', () => {
    test('quotes no row, even where its SQL fails on one', async () => {
      const shop = await newShop();
      shop.orders.rules = [
        { rule: 'sql', sql: 'select 1 from sa_shop_private.orders where cast(email as integer) = 0' },
        { rule: 'sql', sql: 'select nonsense from sa_shop_private.orders where id = 1' },
      ];
      await shop.step('access');
      await shop.build(ORDERS);
      const { errors, warnings, log } = await shop.call('audit_all(session)', { runId: 'one' });
      expect(errors).toEqual([expect.stringContaining('its SQL failed with'), expect.stringMatching(/': .*nonsense/s)]);
      const recorded = await shop.ask('session.runs.broken_rules("one")');
      expect(JSON.stringify([errors, warnings, log, recorded])).not.toContain('buyer@');
    });

    test('is recorded with its count and query, and keeps 100 rows until it holds again', async () => {
      const shop = await checked();
      await shop.build(`${BAD_ORDERS} FROM (VALUES ${Array(150).fill('(1)')}) AS many (n)`);
      const { log } = await shop.call('audit_all(session)', { runId: 'one' });
      const [broken] = await shop.ask('session.runs.broken_rules("one")');
      expect(broken).toMatchObject({ rule: 'orders.id: not_null', column: 'id', severity: 'error', count: 150 });
      expect(log).toEqual(containing(broken.kept_in));
      expect(await shop.site.as(ROLE)(broken.query)).toHaveLength(150);
      expect(await shop.read(ROLE, broken.kept_in)).toHaveLength(100);
      await shop.run();
      expect(await shop.read(ROLE, broken.kept_in)).toBe('missing');
    });
  });

  describe('runs', () => {
    test('take turns, and only the one whose turn it is publishes', async () => {
      const shop = await published();
      expect(await shop.ask('[session.runs.take_turn(id, 600) for id in "aba"]')).toEqual([null, 'a', null]);
      await shop.build(NEXT_ORDERS);
      expect((await shop.call('session.publish()', { runId: 'b' })).errors).toEqual(
        containing('the turn of the run a'),
      );
      expect(await shop.read('analyst')).toEqual(MASKED);
      expect(await shop.ask('session.publish()', { runId: 'a' })).toMatchObject([{ table: 'orders', rows: 1 }]);
      await shop.ask('session.runs.end_run("a", "succeeded")');
      expect(await shop.ask('session.runs.take_turn("b", 600)')).toBeNull();
    });

    test('of older files do not undo a mask that was applied meanwhile', async () => {
      const shop = await published();
      const older = { product: shop.python(), runId: 'older' };
      await shop.site.call({ ...older, expression: 'session.apply_access()' });
      shop.orders.columns[2].pii = true;
      await shop.step('access');
      const { errors } = await shop.site.call({ ...older, expression: 'session.publish()' });
      expect(errors).toEqual(containing('apply-access has applied other readers or PII columns'));
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
    });

    test('that stop renewing their turn have died, and hold up nobody', async () => {
      const shop = await newShop();
      await shop.ask('session.runs.take_turn("a", 0, "c0ffee"), session.runs.start_step("a", "build")');
      expect(await shop.ask('session.runs.last_run()')).toMatchObject({ id: 'a', outcome: 'died', commit: 'c0ffee' });
      expect(await shop.ask('session.runs.take_turn("b", 600)')).toBeNull();
      expect(await shop.ask('session.runs.run("a")')).toMatchObject({ steps: [{ id: 'build', outcome: 'died' }] });
      expect(await shop.ask('session.runs.last_run()')).toMatchObject({ id: 'b', outcome: 'running' });
    });

    test('are trimmed, but for the last publish', async () => {
      const shop = await published();
      await shop.ask(
        '[(session.runs.take_turn(str(n), 9), session.runs.end_run(str(n), "failed")) for n in range(102)]',
      );
      expect(await shop.ask('[bool(session.runs.run(id)) for id in "12"]')).toEqual([false, true]);
      expect(await shop.ask('session.runs.published()')).toMatchObject([{ port: 'sa_shop', table: 'orders', rows: 1 }]);
    });
  });

  describe('a plan', () => {
    const texts = async (shop: Shop) => (await shop.ask('session.plan()')).map(({ text }) => text);

    test('creates nothing, and is empty after a run', async () => {
      const shop = await newShop();
      expect(await texts(shop)).toEqual(['publish sa_shop.orders']);
      expect(await shop.ask('session.runs.last_run(), session.runs.published()')).toEqual([null, []]);
      expect(await shop.read('platform', 'dpb_state.objects')).toBe('missing');
      await shop.run();
      expect(await texts(shop)).toEqual([]);
    });

    test('lists masks, columns, and the ports of products that are gone', async () => {
      const shop = await published();
      shop.orders.columns = [
        { name: 'id', type: 'bigint' },
        { name: 'note', type: 'text', pii: true },
        { name: 'total', type: 'integer' },
      ];
      expect(await texts(shop)).toEqual([
        'mask sa_shop.orders.note',
        expect.stringMatching(/^change sa_shop.orders.id from integer to bigint$/i),
        'add sa_shop.orders.total',
        'remove sa_shop.orders.email',
      ]);
      expect(await shop.ask('session.gone_products(["sa_other"])')).toEqual({ sa_shop: ['sa_shop'] });
      expect(await shop.ask('session.gone_products(["sa_shop"])')).toEqual({});
    });
  });

  test('names keep their capitals and spaces', async () => {
    const shop = await newShop();
    shop.rootSettings = { rules: { 'snake-case': 'off' }, state_schema: 'sa_state' };
    const columns = [
      { name: 'Order Id', type: 'integer' },
      { name: 'EMail', type: 'text', pii: true },
    ];
    shop.port.tables = [{ name: 'Orders', columns, rules: [{ rule: 'primary_key', columns: ['Order Id'] }] }];
    for (const id of [1, 2]) {
      expect(await shop.run({ Orders: `SELECT ${id} AS "Order Id", CAST('a' AS text) AS "EMail"` })).toEqual(CLEAN);
    }
    expect(await shop.read('analyst', 'sa_shop."Orders"')).toEqual([{ 'Order Id': 2, EMail: null }]);
    for (const { statement } of await shop.site.as('platform')(shop.retiring()))
      await shop.site.as('platform')(statement);
    expect(await shop.read('platform', 'sa_shop."Orders"')).toBe('missing');
    expect(await shop.read('platform', 'sa_state.objects')).toEqual([]);
  });

  describe.each(['audited', 'direct'])('what the first release published, under publish: %s', (publish) => {
    test('is adopted with no gap by a run that fails, and then managed', async () => {
      const site = await emptySite();
      const shop = Object.assign(new Shop({ ...site, call: undefined }), { settings: { publish } });
      shop.ports.sa_shop_stock = { readers: ['analyst'], tables: [ordersTable('stock')] };
      expect(await shop.run({ orders: ORDERS, stock: ORDERS })).toEqual(CLEAN);
      const forCare = await shop.read('care');
      shop.site.call = site.call;

      shop.orders.rules = [{ rule: 'row_count', min: 2 }];
      expect((await shop.run({})).errors).toEqual(containing('row_count'));
      expect([await shop.read('analyst'), await shop.read('care')]).toEqual([MASKED, forCare]);
      expect(await shop.ask('session.plan()')).toEqual([]);

      shop.orders.rules = [];
      delete shop.ports.sa_shop_stock;
      expect(await shop.run(NEXT_ORDERS)).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 2 }]);
      expect(await shop.read('platform', "information_schema.schemata WHERE schema_name = 'sa_shop_stock'")).toEqual(
        [],
      );
    });
  });
}
