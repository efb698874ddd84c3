import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { ADMIN, startTrino } from '../../../../tools/stack/src/trino.js';
import { warehouseBehaviour } from '../../sql/test/behaviour.js';
import { CLEAN } from '../../sql/test/engines.js';
import { runtimeBehaviour } from '../../sql/test/runtime-behaviour.js';
import { openSession } from '../../sql/test/session.js';
import { containing, MASKED, NEXT_ORDERS, ORDERS, ROLE, Shop, UNMASKED } from '../../sql/test/shop.js';
import { declarationsHold } from './declarations.js';
import { exampleRuns } from './example.js';
import { quirksAreHandled } from './quirks.js';
import { trinoSite } from './site.js';

const server = await startTrino();
afterAll(() => server.stop());
const emptySite = () => trinoSite(server);

/** Each test takes hundreds of statements, so the usual run has only a few. */
const isExhaustive = process.env.DPB_TRINO_TESTS === 'all';
const USUAL = /reports every broken rule|takes awkward values/;
/** Trino has no frozen scripts, and 100 runs would take it a quarter of an hour. */
const NOT_HERE = /first release|are trimmed/;

describe('the behaviour suite', () => {
  beforeEach(({ task, skip }) => {
    const name = `${task.suite.name} ${task.name}`;
    skip(NOT_HERE.test(name) || !(isExhaustive || USUAL.test(name)));
  });
  warehouseBehaviour(emptySite);
  runtimeBehaviour(emptySite);
  describe('on Trino', () => quirksAreHandled(emptySite));
});

if (process.env.DPB_TRINO_TESTS) exampleRuns(server, isExhaustive);

test('each login gets what the rules file and the masks give it, and a file that is behind is reported', async () => {
  const site = await emptySite();
  const shop = new Shop(site);
  shop.orders.rules = [{ rule: 'sql', sql: `select 1 where current_user <> '${ROLE}'` }];
  expect(await shop.run()).toEqual(CLEAN);
  const tables = ['sa_shop.orders', 'sa_shop_published.orders', 'sa_shop_private.orders', 'dpb_state.objects'];
  const readAll = (role: string) => Promise.all(tables.map((table) => shop.read(role, table)));
  expect(await readAll('analyst')).toEqual([MASKED, 'denied', 'denied', 'denied']);
  expect(await readAll('care')).toEqual([UNMASKED, 'denied', 'denied', 'denied']);
  expect(await readAll(ROLE)).toEqual(['denied', UNMASKED, UNMASKED, 'denied']);
  expect(await readAll('stranger')).toEqual(['denied', 'denied', 'denied', 'denied']);
  await expect(site.as(ROLE)('DELETE FROM sa_shop_published.orders')).rejects.toThrow('Access Denied');

  const { installAccess } = site;
  site.installAccess = undefined;
  Object.assign(shop.port, { readers: ['care'], pii_readers: [] });
  const behind = "Trino's rules file is behind the files of sa_shop; install the rules that `dpb roles` prints";
  expect((await shop.ask('session.plan()')).map(({ text }) => text)).toEqual(containing(behind, 'hide the PII'));
  expect((await shop.step('access')).errors).toEqual(containing(behind));
  expect([await shop.read('analyst'), await shop.read('care')]).toEqual([MASKED, MASKED]);

  site.installAccess = installAccess;
  expect(await shop.ask('session.plan()')).toEqual([]);
  expect([await shop.read('analyst'), await shop.read('care')]).toEqual(['denied', MASKED]);

  const open = { catalog: site.lake.name, schema: 'sa_shop_private', privileges: ['SELECT'] };
  const { writeRules } = site.lake;
  site.lake.writeRules = (json) =>
    writeRules(JSON.stringify({ ...JSON.parse(json), tables: [open, ...JSON.parse(json).tables] }));
  shop.port.readers = [];
  expect((await shop.ask('session.plan()')).map(({ text }) => text)).toEqual(
    containing('let any user into sa_shop_private'),
  );
});

test('late, killed and overlapping runs publish nothing bad, while a reader loops', async () => {
  const site = await emptySite();
  const shop = new Shop(site);
  shop.orders.columns[0].rules = ['not_null'];
  await shop.firstRun();
  const workers = [0, 1].map(() => openSession(site.lake.url(), 'trino'));
  for (const worker of workers) onTestFinished(worker.kill);
  const call = (expression: string, pauseAt?: string) => ({ product: shop.python(), expression, pauseAt });

  const seen = new Set<string>();
  let isOver = false;
  const look = async () => seen.add(JSON.stringify(await shop.read('analyst').catch(({ message }) => message)));
  const reading = (async () => {
    while (!isOver) await Promise.all([look(), setTimeout(1000)]);
  })();

  // Nothing keeps a writer out between the proof and the copy.
  await shop.build(NEXT_ORDERS);
  await workers[0].call(call('session.publish()', 'CREATE OR REPLACE TABLE'));
  await site.as(ROLE)('UPDATE sa_shop_private.orders SET id = NULL');
  expect(await workers[0].resume()).toMatchObject(CLEAN);
  expect((await shop.step('publish')).errors).toEqual(containing('not_null is broken'));

  const turns = await Promise.all(
    workers.map((worker, id) => worker.call(call(`session.runs.take_turn("${id}", 600)`))),
  );
  expect(turns.filter(({ errors, value }) => errors.length === 0 && value === null)).toHaveLength(1);
  await site.as(ADMIN)('DELETE FROM dpb_state.turns');
  isOver = true;
  await reading;
  await look();
  expect([...seen]).toEqual([MASKED, [{ ...MASKED[0], id: 2 }]].map((rows) => JSON.stringify(rows)));

  shop.orders.columns[2].name = 'remark';
  await shop.build(ORDERS.replace('AS note', 'AS remark'));
  await workers[1].call(call('session.publish()', 'CREATE OR REPLACE VIEW'));
  await workers[1].kill();
  await expect(shop.read('analyst')).rejects.toThrow("Column 'note' cannot be resolved");
  expect(await shop.step('access')).toEqual(CLEAN);
  expect(await shop.read('analyst')).toEqual([{ id: 1, email: null }]);
  expect(await shop.step('publish')).toEqual(CLEAN);
  expect(await shop.read('analyst')).toEqual([{ id: 1, email: null, remark: 'gift' }]);
});

test('a type that Iceberg widens, or that other warehouses spell otherwise, meets its contract', async () => {
  const shop = new Shop(await emptySite());
  const types = {
    'varchar(5)': 'varchar(5)',
    smallint: 'smallint',
    'timestamp(0)': 'timestamp(0)',
    timestamptz: 'timestamp(3) with time zone',
    'numeric(10, 2)': 'decimal(10, 2)',
    'double precision': 'double',
    'text[]': 'array(varchar)',
    'row(text text, "b c" int2)': 'row(text varchar, "b c" smallint)',
  };
  shop.orders.columns = Object.keys(types).map((type, index) => ({ name: `c${index}`, type }));
  await shop.step('access');
  await shop.build(`SELECT ${Object.values(types).map((type, index) => `CAST(NULL AS ${type}) AS c${index}`)}`);
  expect(await shop.step('audit')).toEqual(CLEAN);
});

describe('what the integration declares', () => declarationsHold(server));
