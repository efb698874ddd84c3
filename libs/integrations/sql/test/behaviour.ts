import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sqlIdentifier, sqlLiteral } from '#core';
import { fuzzing } from '#core/testing';
import { CLEAN } from './engines.js';
import { containing, MASKED, NEXT_ORDERS, ORDERS, ordersTable, ROLE, Shop, type Site, shopsOn } from './shop.js';

/** What every warehouse does. */
export function warehouseBehaviour(emptySite: () => Promise<Site>) {
  const { newShop, published } = shopsOn(emptySite);
  const schemas = async (shop: Shop) => {
    const rows = await shop.site.as('platform')(
      "SELECT schema_name::text AS name FROM information_schema.schemata WHERE schema_name LIKE 'sa%' ORDER BY 1",
    );
    return rows.map(({ name }) => name);
  };

  describe('an audit', () => {
    const withRules = async () => {
      const shop = await newShop();
      shop.orders.columns[0].rules = ['not_null', 'unique'];
      shop.orders.columns[2].rules = [{ rule: 'accepted_values', values: ['gift', 7], severity: 'warning' }];
      shop.orders.rules = [
        { rule: 'primary_key', columns: ['id', 'note'] },
        { rule: 'row_count', min: 2, max: 3 },
        { rule: 'sql', sql: "select * from sa_shop_private.orders where note like '%;'; -- a typo;" },
        { rule: 'row_count', max: 0, severity: 'none' },
      ];
      return shop;
    };
    const rows = (values: string) =>
      `SELECT id::integer AS id, NULL::varchar(40) AS email, note::text AS note FROM (VALUES ${values}) v (id, note)`;

    test('passes rows that keep the rules', async () => {
      expect(await (await withRules()).run(rows("(1, 'gift'), (2, '7')"))).toEqual(CLEAN);
    });

    test('reports every broken rule with its count, and nulls break only not_null and primary_key', async () => {
      const shop = await withRules();
      const outcome = await shop.run(rows("(1, 'gift'), (1, 'gift'), (NULL, 'x;'), (NULL, 'y'), (3, NULL)"));
      expect({ ...outcome, errors: outcome.errors.toSorted() }).toEqual({
        errors: [
          'orders.id: not_null is broken: 2 row(s)',
          'orders.id: unique is broken: 1 repeated value(s)',
          'orders: primary_key (id, note) is broken: 4 repeated or null key(s)',
          'orders: row_count (min 2, max 3) is broken: 5 row(s)',
          expect.stringMatching(/^orders: sql 'select .* is broken: 1 row\(s\)$/),
        ],
        warnings: ['orders.note: accepted_values is broken: 2 row(s)'],
      });
      expect(await shop.read('analyst')).toBe('missing');
    });

    test('fails an empty table that needs rows', async () => {
      const { errors } = await (await withRules()).run(`${ORDERS} WHERE false`);
      expect(errors).toEqual(['orders: row_count (min 2, max 3) is broken: 0 row(s)']);
    });

    test('counts a rule that cannot run as broken, and runs the others', async () => {
      const shop = await newShop();
      shop.orders.rules = [
        { rule: 'sql', sql: 'select nothing from nowhere' },
        { rule: 'sql', sql: 'selec 1', severity: 'warning' },
        { rule: 'sql', sql: 'select 1' },
      ];
      expect(await shop.run()).toEqual({
        errors: containing('could not check orders: sql', 'is broken: 1 row'),
        warnings: containing("could not check orders: sql 'selec 1'"),
      });
    });

    test('takes a missing column for NULL, and checks the others', async () => {
      const shop = await newShop();
      shop.inputTables = [ordersTable('note')];
      shop.inputTables[0].columns[0].rules = ['not_null'];
      shop.inputTables[0].columns[2].rules = [
        { rule: 'not_null', severity: 'warning' },
        { rule: 'accepted_values', values: ['gift'] },
      ];
      expect(await shop.run({ orders: ORDERS, note: "SELECT NULL::integer AS id, ''::varchar(40) AS email" })).toEqual({
        errors: ['note.id: not_null is broken: 1 row(s)'],
        warnings: containing('but is missing', 'note.note: not_null is broken: 1 row(s)'),
      });
    });

    test('reads a table once for all rules but unique and primary_key', async () => {
      const shop = await withRules();
      shop.orders.rules = [{ rule: 'row_count', min: 1 }];
      await shop.run();
      const scans = [];
      const queries = shop.site.call
        ? (await shop.call('audit_all(session)')).statements.filter((sql) =>
            /^SELECT.*(FILTER|HAVING count)/s.test(sql),
          )
        : shop.scripts().audit.flatMap(({ statements }, index) => (index > 0 ? statements : []));
      for (const query of queries) {
        const plan = JSON.stringify(await shop.site.as('platform')(`EXPLAIN (FORMAT json) ${query}`));
        scans.push(plan.match(/Seq.Scan|TableScan|ScanFilter|ScanProject/gi).length);
      }
      expect(scans).toEqual([1, 1]);
    });

    test('compares the columns with the contract: an error in an output, a warning in an input', async () => {
      const shop = await newShop();
      shop.inputTables = [ordersTable('raw')];
      const wrong = "SELECT 1::bigint AS id, 'a'::varchar(40) AS email, 0 AS extra";
      const differences = (table: string) => [
        expect.stringMatching(RegExp(`^${table}.id is declared as integer, but was built as bigint$`, 'i')),
        expect.stringMatching(RegExp(`^${table}.note is declared as \\w+, but is missing$`)),
      ];
      expect(await shop.run({ orders: wrong, raw: wrong })).toEqual({
        errors: differences('orders'),
        warnings: differences('raw'),
      });
    });

    test('knows the other spellings of a type, and keeps an extra column private', async () => {
      const shop = await newShop();
      shop.orders.columns[0].type = 'INT4';
      shop.orders.columns[1].type = 'character varying';
      expect(await shop.run(`${ORDERS}, 'secret' AS extra`)).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('fails where the build wrote no table', async () => {
      expect((await (await newShop()).run({})).errors).toEqual(['the build did not write sa_shop_private.orders']);
    });

    test('that only warns of a missing column lets it be published as NULL', async () => {
      const shop = Object.assign(await newShop(), { settings: { severity: 'warning' } });
      const outcome = await shop.run('SELECT 1 AS id');
      expect(outcome).toEqual({ errors: [], warnings: containing('email', 'note') });
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
      expect(await shop.run()).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test('takes awkward values as text, and reserved words as names', async () => {
      const piece = fc.constantFrom(...`' " \\ \n % %s ? $$ $1 :x ; -- /* {{ é 𝒳 a`.split(' '), ' ');
      const text = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));
      const values = [...new Set(fc.sample(text, fuzzing(200)))];
      const shop = await newShop();
      const columns = [{ name: 'select', type: 'text', rules: ['unique', { rule: 'accepted_values', values }] }];
      shop.port.tables = [{ name: 'order', columns, rules: [{ rule: 'primary_key', columns: ['select'] }] }];
      const select = (all: string[]) => `SELECT * FROM (VALUES (${all.map(sqlLiteral).join('), (')})) AS v ("select")`;
      expect(await shop.run({ order: select(values) })).toEqual(CLEAN);
      const rows = await shop.read('analyst', sqlIdentifier('sa_shop', 'order'));
      expect(rows.map((row) => row.select).sort()).toEqual(values.toSorted());
      const { errors } = await shop.run({ order: select(values.map((value) => `${value}z`)) });
      expect(errors).toEqual([`order.select: accepted_values is broken: ${values.length} row(s)`]);
    });
  });

  describe('publishing', () => {
    test('shows a build only once it is published, and in place of the last', async () => {
      const shop = await published();
      await shop.step('access');
      await shop.build(NEXT_ORDERS);
      expect(await shop.read('analyst')).toEqual(MASKED);
      await shop.step('publish');
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 2 }]);
    });

    test('keeps the type of a masked column', async () => {
      const shop = await newShop();
      shop.orders.columns[0].pii = true;
      await shop.run();
      const [{ type }] = await shop.site.as('analyst')('SELECT pg_typeof(id)::text AS type FROM sa_shop.orders');
      expect(type).toBe('integer');
    });

    test('publishes all tables or none, and refuses an output that is a view', async () => {
      const shop = await newShop();
      shop.port.tables.push(ordersTable('refunds'));
      await shop.run({ orders: ORDERS, refunds: ORDERS });
      await shop.site.as(ROLE)(`DROP TABLE sa_shop_private.refunds; CREATE VIEW sa_shop_private.refunds AS ${ORDERS}`);
      expect((await shop.run(NEXT_ORDERS)).errors).toEqual(containing('sa_shop_private.refunds was built as a view'));
      expect(await shop.read('analyst')).toEqual(MASKED);
    });

    test.each([
      ['timestamp', "timestamp '2020-01-01'", 'hours old'],
      ['date', "date '2020-01-01'", 'hours old'],
      ['timestamptz', "now() - interval '150' minute", 'its newest is 2.5 hours old'],
      ['timestamptz', 'NULL::timestamptz', 'it has none'],
      ['timestamptz', "now() - interval '100' minute", undefined],
    ])('holds a %s of %s against the promised freshness', async (type, value, warning) => {
      const shop = await newShop();
      shop.port.freshness = '2h';
      shop.orders.freshness_column = 'placed_at';
      shop.orders.columns.push({ name: 'placed_at', type });
      const outcome = await shop.run(`${ORDERS}, ${value} AS placed_at`);
      expect(outcome).toEqual({ errors: [], warnings: warning ? containing(warning) : [] });
    });

    test('never replaces or removes a view that was made by hand', async () => {
      const shop = await published();
      await shop.site.as('platform')('CREATE VIEW sa_shop.mine AS SELECT 7 AS n');
      expect(await shop.run()).toEqual(CLEAN);
      shop.port.tables.push(ordersTable('mine'));
      const tables = { orders: ORDERS, mine: ORDERS };
      const { errors } = await shop.run(tables);
      expect(errors).toEqual(containing('sa_shop.mine is in the way'));
      expect(await shop.read('platform', 'sa_shop.mine')).toEqual([{ n: 7 }]);

      await shop.site.as('platform')(errors[0].match(/COMMENT ON .*/)[0]);
      expect((await shop.run(tables)).errors).toEqual([]);
      expect(await shop.read('analyst', 'sa_shop.mine')).toEqual(MASKED);
    });

    test('works for a product without output ports', async () => {
      const shop = Object.assign(await newShop(), { ports: {}, inputTables: [ordersTable()] });
      expect(await shop.run()).toEqual(CLEAN);
      expect(await schemas(shop)).toEqual(['sa_shop_private']);
    });
  });

  describe.each(['audited', 'direct'])('a change of the contract, under publish: %s', (publish) => {
    test('masks a column that became PII before any build', async () => {
      const shop = await published({ publish });
      shop.orders.columns[2].pii = true;
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
    });

    test('unmasks a column only with the values that replace the PII', async () => {
      const shop = await published({ publish });
      shop.orders.columns[1].pii = false;
      shop.orders.columns[2].pii = true;
      await shop.step('access');
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
      await shop.run(ORDERS.replace('buyer@shop.test', 'hashed'));
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: 'hashed', note: null }]);
    });

    test('adds, renames and retypes columns at the next publish, not before', async () => {
      const shop = await published({ publish });
      shop.orders.columns = [
        { name: 'id', type: 'text' },
        { name: 'contact', type: 'text', pii: true },
        { name: 'total', type: 'integer' },
      ];
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual(MASKED);
      expect(await shop.run("SELECT 'a1'::text AS id, 'buyer'::text AS contact, 5 AS total")).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ id: 'a1', contact: null, total: 5 }]);
    });

    test('removes a table and a port at the next publish, not before', async () => {
      const shop = await newShop();
      shop.settings = { publish };
      shop.port.tables.push(ordersTable('refunds'));
      shop.ports.sa_shop_stock = { readers: ['analyst'], tables: [ordersTable('stock')] };
      expect(await shop.run({ orders: ORDERS, refunds: ORDERS, stock: ORDERS })).toEqual(CLEAN);
      shop.port.tables.pop();
      delete shop.ports.sa_shop_stock;
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst', 'sa_shop.refunds')).toEqual(MASKED);
      expect(await shop.read('platform', 'sa_shop_stock.stock')).toEqual(MASKED);

      expect(await shop.run()).toEqual(CLEAN);
      for (const gone of ['sa_shop.refunds', 'sa_shop_published.refunds', 'sa_shop_published.stock']) {
        expect(await shop.read('platform', gone)).toBe('missing');
      }
      expect(await schemas(shop)).not.toContain('sa_shop_stock');
      expect(await shop.read('platform', 'sa_shop_private.refunds')).toHaveLength(1);
    });

    test('moves a table to another port, and masks the old view meanwhile', async () => {
      const shop = await published({ publish });
      shop.orders.columns[2].pii = true;
      shop.ports.sa_shop_sales = { readers: ['analyst'], tables: shop.port.tables.splice(0) };
      shop.port.tables.push(ordersTable('refunds'));
      expect(await shop.step('access')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
      expect(await shop.run({ orders: NEXT_ORDERS, refunds: ORDERS })).toEqual(CLEAN);
      expect(await shop.read('analyst')).toBe('missing');
      expect(await shop.read('analyst', 'sa_shop_sales.orders')).toEqual([{ id: 2, email: null, note: null }]);
    });
  });

  describe('publish: direct', () => {
    test('makes no copy, and puts masked views back over a build that failed', async () => {
      const shop = await published({ publish: 'direct' });
      expect(await schemas(shop)).toEqual(['sa_shop', 'sa_shop_private']);
      await shop.build("SELECT 2 AS id, 'bo@shop.test'::varchar(40) AS email");
      expect(await shop.step('restore')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ id: 2, email: null, note: null }]);
    });

    test('shows what a failed build wrote, even with another type', async () => {
      const shop = await published({ publish: 'direct' });
      await shop.build(ORDERS.replace('1 AS id', "'a1'::text AS id"));
      expect(await shop.step('restore')).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 'a1' }]);
    });

    test('has nothing to put back where the first build wrote nothing', async () => {
      const shop = Object.assign(await newShop(), { settings: { publish: 'direct' } });
      await shop.step('access');
      expect(await shop.step('restore')).toEqual(CLEAN);
    });

    test('drops the copies after a switch from audited', async () => {
      const shop = await published();
      shop.settings = { publish: 'direct' };
      expect(await shop.run(NEXT_ORDERS)).toEqual(CLEAN);
      await shop.site.as(ROLE)('UPDATE sa_shop_private.orders SET id = 1');
      expect(await shop.read('analyst')).toEqual(MASKED);
      expect(await shop.read('platform', 'sa_shop_published.orders')).toBe('missing');
    });

    test('hides the very first build after a switch to audited', async () => {
      const shop = await published({ publish: 'direct' });
      shop.settings = {};
      shop.orders.rules = [{ rule: 'row_count', min: 2 }];
      expect((await shop.run(NEXT_ORDERS)).errors).toEqual(containing('row_count'));
      expect(await shop.read('analyst')).toEqual(MASKED);
    });
  });

  test('retiring removes what a product published, and nothing else', async () => {
    const shop = await published();
    shop.ports.sa_shop_stock = { tables: [ordersTable('stock')] };
    await shop.run({ orders: ORDERS, stock: ORDERS });
    const platform = shop.site.as('platform');
    await platform('CREATE VIEW sa_shop_stock.mine AS SELECT 7 AS n');
    const other = Object.assign(new Shop(shop.site), { name: 'shop2', ports: { sa_shop2: shop.port } });
    await other.run();

    for (const _ of ['once', 'again']) {
      const rows = await platform(shop.retiring());
      for (const { statement } of rows.filter((row) => row.statement)) await platform(statement);
      expect(await schemas(shop)).toEqual([
        ...['sa_shop2', 'sa_shop2_private', 'sa_shop2_published'],
        ...['sa_shop_private', 'sa_shop_stock'],
      ]);
    }
    expect(await shop.read('platform', 'sa_shop_stock.stock')).toBe('missing');
    expect(await shop.read(ROLE, 'sa_shop_private.orders')).toHaveLength(1);
    expect(await shop.read('analyst', 'sa_shop2.orders')).toEqual(MASKED);
  });
}
