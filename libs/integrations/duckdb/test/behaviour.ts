import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchDir } from '#core/testing';
import { warehouseBehaviour } from '../../sql/test/behaviour.js';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, ORDERS, Shop, type Site } from '../../sql/test/shop.js';

/** What holds on DuckDB, under the run-time and under the frozen scripts. */
export function duckdbBehaviour(emptySite: (file?: string) => Promise<Site>) {
  warehouseBehaviour(emptySite);

  test('PII is NULL for a PII reader too', async () => {
    const shop = new Shop(await emptySite());
    await shop.run();
    expect(await shop.read('care')).toEqual(MASKED);
  });

  test('a BI view survives a rebuild and a new column', async () => {
    const shop = new Shop(await emptySite());
    await shop.run();
    await shop.site.as('analyst')('CREATE VIEW report AS SELECT id, note FROM sa_shop.orders');
    shop.orders.columns.unshift({ name: 'total', type: 'integer' });
    expect(await shop.run(`${ORDERS}, 5 AS total`)).toEqual(CLEAN);
    expect(await shop.read('analyst', 'report')).toEqual([{ id: 1, note: 'gift' }]);
  });

  test('a build may spell names in capitals', async () => {
    const shop = new Shop(await emptySite());
    expect(await shop.run({ Orders: ORDERS.replace('AS email', 'AS "EMAIL"') })).toEqual(CLEAN);
    expect(await shop.read('analyst')).toEqual(MASKED);
  });

  test('nested and enum types match their contract, and can be masked', async () => {
    const shop = new Shop(await emptySite());
    const types = [
      'struct(a int, "b c" text)',
      'map(text, int)',
      'int[]',
      "enum('it''s', 'b')",
      'json',
      'numeric(10, 2)',
    ];
    shop.orders.columns = types.map((type, index) => ({ name: `c${index}`, type, pii: index > 0 }));
    expect(await shop.run(`SELECT ${types.map((type, index) => `NULL::${type} AS c${index}`)}`)).toEqual(CLEAN);
    shop.orders.columns[0].pii = true;
    expect(await shop.step('access')).toEqual(CLEAN);
    const typesOf = (relation: string) => shop.read('analyst', `(SELECT column_type FROM (DESCRIBE ${relation}))`);
    expect(await typesOf('sa_shop.orders')).toEqual(await typesOf('sa_shop_private.orders'));
  });

  test('a file that is named like a schema is refused, with the fix', async () => {
    const shop = new Shop(await emptySite(join(scratchDir(), 'sa_shop.duckdb')));
    expect((await shop.run()).errors).toEqual(containing('rename the file'));
  });

  test('what was published by the first stored format is still managed', async () => {
    const shop = new Shop(await emptySite());
    await shop.site.as('platform')(`
    CREATE SCHEMA sa_shop; CREATE SCHEMA sa_shop_published;
    CREATE TABLE sa_shop_published.orders AS ${ORDERS};
    CREATE VIEW sa_shop.orders AS SELECT id, CASE WHEN false THEN email END AS email, note FROM sa_shop_published.orders;
    COMMENT ON TABLE sa_shop_published.orders IS 'Managed by datapatchbay for sa_shop.\n{"format":1}';
    COMMENT ON VIEW sa_shop.orders IS 'Managed by datapatchbay for sa_shop.
{"format":1,"source":"sa_shop_published","columns":["id","email","note"],"pii":["email"]}'`);
    shop.orders.columns[2].pii = true;
    expect(await shop.step('access')).toEqual(CLEAN);
    expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, note: null }]);
    expect(await shop.run()).toEqual(CLEAN);
  });
}
