import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';
import { ADMIN, PLATFORM } from '../../../../tools/stack/src/postgres.js';
import { CLEAN } from '../../sql/test/engines.js';
import { containing, MASKED, NEXT_ORDERS, ORDERS, ROLE, Shop, shopsOn } from '../../sql/test/shop.js';
import type { Server } from './server.js';

const IS_16_OR_NEWER = "SELECT current_setting('server_version_num')::int >= 160000 AS newer";

/** A product has only its own rights, and the platform needs no superuser. */
export function managedBehaviour({ emptySite, database, another }: Server) {
  const { newShop, published } = shopsOn(emptySite);

  describe('rules', () => {
    const runsAs = (role: string, user = 'current_user') => [{ rule: 'sql', sql: `select where ${user} <> '${role}'` }];

    test("run as the product's role, and leave nothing behind", async () => {
      const shop = await published();
      shop.orders.rules = runsAs(ROLE);
      expect(await shop.run()).toEqual(CLEAN);
      shop.orders.rules = [{ rule: 'sql', sql: 'select from dpb_state.runs' }];
      expect((await shop.run()).errors).toEqual(containing('permission denied'));
      expect(await shop.read(PLATFORM, 'current_user AS role')).toEqual([{ role: PLATFORM }]);
    });

    test("run on the product's own login, also when the publish checks again", async () => {
      const shop = await published();
      shop.orders.rules = runsAs(ROLE, 'session_user');
      expect((await shop.step('publish')).errors).toEqual(containing('is broken'));
      await shop.ask(`session.publish(connect("${database.url(ROLE)}"))`);
    });

    test('run as the platform while the role is missing, and the warning says so', async () => {
      const shop = await newShop();
      shop.orders.rules = runsAs(PLATFORM);
      Object.assign(shop, { name: 'late', ports: { sa_late: shop.port } });
      const [{ newer }] = await shop.site.as(ADMIN)(IS_16_OR_NEWER);
      const fix = `CREATE ROLE dp_sa_late; GRANT dp_sa_late TO platform${newer ? ' WITH INHERIT TRUE, SET TRUE' : ''}`;
      expect((await shop.step('access')).warnings).toEqual(containing(`its rules run as platform; run: ${fix}`));
      await shop.site.as(PLATFORM)(`CREATE TABLE sa_late_private.orders AS ${ORDERS}`);
      expect(await shop.step('audit')).toEqual(CLEAN);
    });

    test('can read a table that was built without SET ROLE', async () => {
      const shop = await newShop();
      await shop.step('access');
      await shop.site.as(PLATFORM)(`CREATE TABLE sa_shop_private.orders AS ${ORDERS}`);
      expect(await shop.run({})).toEqual(CLEAN);
    });
  });

  describe('the state', () => {
    test('is closed to all others, whatever the default privileges', async () => {
      const shop = await newShop();
      await shop.site.as(PLATFORM)(
        'ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC; ALTER DEFAULT PRIVILEGES GRANT ALL ON SCHEMAS TO PUBLIC',
      );
      await shop.ask('session.runs.take_turn("a", 0)');
      expect(await shop.read('stranger', 'dpb_state.runs')).toBe('denied');
      await shop.site.as(PLATFORM)(
        'GRANT USAGE ON SCHEMA dpb_state TO stranger; GRANT UPDATE ON dpb_state.objects TO stranger',
      );
      expect((await shop.ask('session.apply_access()')).slice(0, 2)).toEqual([
        'REVOKE USAGE ON SCHEMA dpb_state FROM stranger CASCADE',
        'REVOKE UPDATE ON TABLE dpb_state.objects FROM stranger CASCADE',
      ]);
    });

    test('moves aside where another login owns the default, but not where the root file names it', async () => {
      const shop = await newShop();
      await shop.site.as(ADMIN)('CREATE SCHEMA dpb_state AUTHORIZATION stranger');
      expect(await shop.run()).toEqual(CLEAN);
      expect(await shop.read(PLATFORM, 'dpb_state_platform.publishes')).toHaveLength(1);
      await shop.site.as(PLATFORM)(shop.retiring());
      expect(await shop.read(PLATFORM)).toBe('missing');
      shop.rootSettings = { state_schema: 'dpb_state' };
      expect((await shop.step('access')).errors).toEqual(containing('dpb_state does not belong to platform'));
    });

    test('is made once by runs that start together, of which one gets the turn', async () => {
      const product = (await newShop()).python();
      const sessions = ['a', 'b', 'c'].map(() => another(PLATFORM));
      for (const session of sessions) await session.execute('SELECT 1');
      const answers = await Promise.all(
        sessions.map((session, id) => session.call({ product, expression: `session.runs.take_turn("${id}", 600)` })),
      );
      expect(answers.flatMap(({ errors }) => errors)).toEqual([]);
      expect(answers.filter(({ value }) => value === null)).toHaveLength(1);
    });
  });

  test.each(['the run-time', 'the first release'])(
    'a publication of all tables breaks no copy by %s',
    async (maker) => {
      const site = await emptySite();
      const shop = new Shop({ ...site, call: maker === 'the run-time' ? site.call : undefined });
      await shop.run();
      await site.as(ADMIN)('CREATE PUBLICATION everything FOR ALL TABLES');
      shop.site.call = site.call;
      expect(await shop.run(NEXT_ORDERS)).toEqual(CLEAN);
      expect(await shop.read('analyst')).toEqual([{ ...MASKED[0], id: 2 }]);
    },
  );

  test('descriptions are comments, from the first step of a run on', async () => {
    const shop = await published();
    const comments =
      "obj_description('sa_shop.orders'::regclass) AS view, col_description('sa_shop.orders'::regclass, 1) AS id";
    shop.orders.description = "The shop's \\ orders, 100%";
    shop.orders.columns[0].description = 'Its number';
    await shop.step('access');
    expect(await shop.site.as('analyst')(`SELECT ${comments}`)).toEqual([
      { view: shop.orders.description, id: 'Its number' },
    ]);
  });

  test("the docs' statements change the platform's login, for an administrator who is no superuser", async () => {
    const shop = await published();
    const [name] = database.url().match(/\w+$/);
    const [, sql] = readFileSync(join(PROJECT_ROOT, 'docs/access.md'), 'utf8').match(/```sql\n([^`]*REASSIGN[^`]*)```/);
    const [{ newer }] = await shop.site.as(ADMIN)(IS_16_OR_NEWER);
    // From Postgres 16, an administrator holds this on each role that it has created.
    const createdByIt = newer ? `GRANT platform, successor TO keeper WITH ADMIN TRUE, INHERIT FALSE, SET FALSE` : '';
    await shop.site.as(ADMIN)(`CREATE ROLE keeper CREATEROLE; CREATE ROLE successor IN ROLE ${ROLE};
      GRANT CREATE ON DATABASE ${name} TO keeper, successor; ${createdByIt}`);
    // The frozen scripts of other tests leave temporary routines.
    await shop.site.as(PLATFORM)('DISCARD TEMP');
    const session = another(ADMIN);
    await session.execute(
      `SET SESSION AUTHORIZATION keeper; ${sql.replaceAll('old_login', PLATFORM).replaceAll('new_login', 'successor')}`,
    );
    await session.execute('SET SESSION AUTHORIZATION successor');
    shop.site.call = session.call;
    expect([await shop.run(NEXT_ORDERS), await shop.read('analyst')]).toEqual([CLEAN, [{ ...MASKED[0], id: 2 }]]);
  });

  test('a transaction carries an application name', async () => {
    const shop = await newShop();
    const worker = another(PLATFORM);
    await worker.call({ product: shop.python(), expression: 'session.plan()', pauseAt: 'pg_description' });
    expect(await shop.read(ADMIN, "pg_stat_activity WHERE application_name = 'datapatchbay'")).toHaveLength(1);
  });
}
