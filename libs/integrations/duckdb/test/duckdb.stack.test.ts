import { afterAll, expect, test } from 'vitest';
import { CLEAN } from '../../sql/test/engines.js';
import { runtimeBehaviour } from '../../sql/test/runtime-behaviour.js';
import { openSession } from '../../sql/test/session.js';
import { containing, NEXT_ORDERS, type Site, shopsOn } from '../../sql/test/shop.js';
import { duckdbBehaviour } from './behaviour.js';

const { execute, run, call, reconnect, kill } = openSession(':memory:', 'duckdb');
afterAll(kill);

async function emptySite(file = ':memory:'): Promise<Site> {
  await reconnect(file);
  return { warehouse: 'duckdb', run, call, as: () => execute };
}

duckdbBehaviour(emptySite);
runtimeBehaviour(emptySite);

const { published } = shopsOn(emptySite);

test('a publish makes one copy of a table that changed, and none of one that did not', async () => {
  const shop = await published();
  const copies = async () => (await shop.call('session.publish()')).statements.filter((sql) => /TABLE .* AS/.test(sql));
  await shop.build(NEXT_ORDERS);
  expect([await copies(), await copies()]).toEqual([containing('"sa_shop_published"."orders"'), []]);
});

test('descriptions are comments', async () => {
  const shop = await published();
  shop.orders.description = "The shop's own";
  shop.orders.columns[0].description = 'Its number';
  expect(await shop.run()).toEqual(CLEAN);
  const comments = (kind: string) => shop.read('analyst', `duckdb_${kind}() WHERE schema_name = 'sa_shop'`);
  expect([(await comments('views'))[0].comment, (await comments('columns'))[0].comment]).toEqual([
    "The shop's own",
    'Its number',
  ]);
});

test('a pipeline for another warehouse says so', async () => {
  const shop = await published();
  shop.site.warehouse = 'postgres';
  await expect(shop.step('access')).rejects.toThrow('generated for postgres, but its connection is to duckdb');
});
