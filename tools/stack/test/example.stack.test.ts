import { describe, expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { copyExample } from '../src/example.js';
import RELEASED_IDS from './released-ids.json' with { type: 'json' };
import { ORCHESTRATORS, orchestrate, query } from './support/orchestrators.js';
import { succeed } from './support/processes.js';
import { scratchRepo } from './support/repos.js';
import { useWarehouses, WAREHOUSES } from './support/warehouses.js';

const [ORDERS, CUSTOMERS, SALES, LOYALTY] = [
  'sa_jaffle_orders',
  'sa_jaffle_customers',
  'agg_jaffle_sales',
  'ca_jaffle_loyalty',
];
const ROLES = {
  productRoles: [ORDERS, CUSTOMERS, SALES, LOYALTY].map((folder) => `dp_${folder}`),
  readers: ['analysts', 'customer_care', 'marketing'],
};
const FOR_ANALYSTS = [
  `select order_id, customer_id, status, amount, ordered_at from ${ORDERS}.orders order by 1`,
  `select * from ${CUSTOMERS}.customers order by 1`,
  `select * from ${SALES}.customer_sales order by 1`,
  `select * from ${SALES}.daily_sales order by 1`,
];
const FOR_MARKETING = [`select * from ${LOYALTY}.tiers order by 1`, `select * from ${LOYALTY}.members order by 1`];

const MEMBERS = [
  ['1', 'Adelaide', '73.00', 'gold', '10'],
  ['2', 'Hobart', '22.00', 'silver', '5'],
  ['3', 'Adelaide', '11.50', 'bronze', '0'],
  ['4', 'Perth', '18.75', 'silver', '5'],
  ['5', 'Darwin', '66.00', 'gold', '10'],
  ['6', 'Hobart', '7.00', 'bronze', '0'],
  ['7', 'Perth', '0.00', 'bronze', '0'],
  ['8', 'Darwin', '0.00', 'bronze', '0'],
];

const createWarehouse = useWarehouses();

async function expectSuccess(orchestrator, folder) {
  const { ok, log } = await orchestrator.run(folder);
  expect(ok, log).toBe(true);
}

async function runOnTriggers(orchestrator, repo) {
  const file = `data-products/${CUSTOMERS}/data/customers.csv`;
  const customers = repo.read(file);
  await expectSuccess(orchestrator, ORDERS);
  expect(await orchestrator.triggered(), 'one of two ports was updated').toEqual([]);

  repo.write({ [file]: `${customers}${customers.split('\n')[1]}\n` });
  expect(await orchestrator.run(CUSTOMERS)).toMatchObject({ ok: false, failed: [expect.stringMatching(/^audit_/)] });
  expect(await orchestrator.triggered(), 'the other producer failed').toEqual([]);

  repo.write({ [file]: customers });
  await expectSuccess(orchestrator, CUSTOMERS);
  expect(await orchestrator.triggered()).toEqual([SALES]);
  await expectSuccess(orchestrator, SALES);
  expect(await orchestrator.triggered()).toEqual([LOYALTY]);
  await expectSuccess(orchestrator, LOYALTY);

  await expectSuccess(orchestrator, ORDERS);
  expect(await orchestrator.triggered(), 'an update counts once').toEqual([]);
}

async function runWithUpstream(orchestrator) {
  const { status, output } = await orchestrator.start(LOYALTY, '--upstream').ended;
  expect(status, output).toBe(0);
  expect(output).not.toContain('is declared as');
  const started = [...output.matchAll(/(\w+)\.apply_access: started/g)].map((match) => match[1]);
  expect(started).toEqual([CUSTOMERS, ORDERS, SALES, LOYALTY]);
}

describe('the example runs to the same rows', () => {
  let first: unknown;
  const pairs = ORCHESTRATORS.flatMap((orchestrator) => WAREHOUSES.map((warehouse) => [orchestrator, warehouse]));

  test.each(pairs)('under %s on %s', async (name, warehouse) => {
    const repo = scratchRepo();
    copyExample(repo.root, { orchestrator: name, warehouse });
    await repo.generate();
    const { url } = await createWarehouse(warehouse, repo, ROLES);
    const orchestrator = await orchestrate(name, repo, url());
    // An orchestrator keeps its history, and users' own DAGs their triggers, under the ids of the first release.
    if (name in RELEASED_IDS) expect(await orchestrator.ids()).toEqual(expect.arrayContaining(RELEASED_IDS[name]));
    await (name === 'local' ? runWithUpstream : runOnTriggers)(orchestrator, repo);

    const rows = [
      ...(await query(url('analysts'), ...FOR_ANALYSTS)),
      ...(await query(url('marketing'), ...FOR_MARKETING)),
    ];
    expect(rows.at(-1)).toEqual(MEMBERS);
    first ??= rows;
    expect(rows).toEqual(first);
  });
});

test('the demo prints the last port', async () => {
  const printed = await succeed('npx', ['tsx', 'tools/scripts/demo.ts'], { cwd: PROJECT_ROOT });
  for (const member of MEMBERS) expect(printed).toMatch(new RegExp(member.join('\\W+')));
});
