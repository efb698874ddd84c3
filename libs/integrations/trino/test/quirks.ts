import { expect, onTestFinished, test } from 'vitest';
import { sqlIdentifier } from '#core';
import { PLATFORM } from '../../../../tools/stack/src/trino.js';
import { CLEAN } from '../../sql/test/engines.js';
import { openSession } from '../../sql/test/session.js';
import { containing, MASKED, ROLE, shopsOn } from '../../sql/test/shop.js';
import type { TrinoSite } from './site.js';

/** Where Trino and Iceberg differ from what the behaviour suite expects of any warehouse. */
export function quirksAreHandled(emptySite: () => Promise<TrinoSite>) {
  const { newShop, published } = shopsOn(emptySite);

  test('a column that was added since the last write is NULL, and names that were swapped are refused', async () => {
    const shop = await published();
    const alter = (change: string) => shop.site.as(ROLE)(`ALTER TABLE sa_shop_private.orders ${change}`);
    await alter('ADD COLUMN total integer');
    shop.orders.columns.push({ name: 'total', type: 'integer' });
    expect(await shop.step('publish')).toEqual(CLEAN);
    for (const names of ['note TO spare', 'email TO note', 'spare TO email']) await alter(`RENAME COLUMN ${names}`);
    expect((await shop.step('publish')).errors).toEqual(containing('were renamed or dropped after its rows'));
    expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], total: null }]);
  });

  test.each([
    [/:\w+@/, ':wrong@', 'refused the login'],
    [/:\w+@/, '@', 'does not speak plain HTTP'],
    [/\?.*/, '', 'certificate is not trusted'],
    [/$/, '.gone', 'certificate file is missing'],
  ])('a URL with %s as %j is explained', async (part, replacement, explanation) => {
    const shop = await newShop();
    const { call, kill } = openSession((shop.site as TrinoSite).lake.url().replace(part, replacement), 'trino');
    onTestFinished(kill);
    const { errors } = await call({ product: shop.python(), expression: 'session.plan()' });
    expect(errors).toEqual(containing(explanation));
  });

  test('awkward names are published, masked, described and retired', async () => {
    const shop = await newShop();
    shop.rootSettings = { rules: { 'snake-case': 'off' }, state_schema: 'sa_state' };
    const names = ['Order Id', 'a.b', "it's 100%", 'Größe ?', 'x;--', '𝒳\\'];
    const description = "It's {50%} \\ of ?";
    const columns = [
      ...names.map((name) => ({ name, type: 'integer', description, rules: ['not_null'] })),
      {
        name: 'EMail',
        type: 'row("b c" integer, "select" varchar, "net" map(date, row(date decimal(4, 2))))',
        pii: true,
      },
    ];
    shop.port.tables = [{ name: 'Orders', columns, rules: [{ rule: 'primary_key', columns: ['Order Id'] }] }];
    const values = names.map((name, place) => `${place} AS ${sqlIdentifier(name)}`);
    const select = `SELECT ${values}, CAST(ROW(1, 'a', NULL) AS ${columns.at(-1).type}) AS "EMail"`;
    expect(await shop.run({ Orders: select })).toEqual(CLEAN);
    const shown = Object.fromEntries(names.map((name, place) => [name, place]));
    expect(await shop.read('analyst')).toEqual([{ ...shown, EMail: null }]);
    expect(await shop.read('care')).toEqual([{ ...shown, EMail: [1, 'a', null] }]);
    expect((await shop.site.as('analyst')('DESCRIBE sa_shop.orders'))[0]).toMatchObject({ Comment: description });
    expect(await shop.ask('session.plan()')).toEqual([]);

    const platform = shop.site.as(PLATFORM);
    for (const { statement } of await platform(shop.retiring())) await platform(statement);
    expect([await shop.read(PLATFORM), await shop.read(PLATFORM, 'sa_state.objects')]).toEqual(['missing', []]);
  });
}
