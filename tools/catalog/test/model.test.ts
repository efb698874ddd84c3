import { expect, test } from 'vitest';
import { catalogOf } from '#catalog';
import { exampleRepo, type TestRepo } from '#core/testing';
import { lineageOf } from '#integrations';
import { columnName, lineageReport } from '#lineage';
import { Nodes } from '../src/graph/neighbourhood.js';
import { sceneOf } from '../src/graph/scene.js';
import { Lineage } from '../src/model/lineage.js';
import { piiReach } from '../src/model/pii-reach.js';
import { Platform } from '../src/model/platform.js';
import { Search } from '../src/model/search.js';
import { repoWithPiiFlow } from './support/repos.js';

function opened(files: TestRepo) {
  const repo = files.open();
  const catalog = catalogOf(repo, lineageOf(repo));
  return {
    platform: new Platform({ catalog, sourceUrl: '..', followsEdits: false }),
    lineage: new Lineage(catalog.relations),
  };
}

function reachOf(repo: TestRepo, table = 'customers') {
  const { platform, lineage } = opened(repo);
  const arrivals = piiReach(platform, lineage, { relation: `sa_jaffle_customers_private.${table}`, column: 'email' });
  return arrivals
    .slice(1)
    .map((one) => `${columnName(one).split('_private.')[1]} ${one.state}${one.isCertain ? '' : '?'}`);
}

test('PII reaches what is made from it, but not a count, and ends where it is masked or declared safe', () => {
  expect(reachOf(repoWithPiiFlow())).toEqual([
    'customer_sales.contact marked',
    'customer_sales.contact_hash safe',
    'tiers.* masked',
  ]);
});

test('a product that does not see PII gets NULL, as every product does on DuckDB', () => {
  const masked = ['customer_sales.contact masked', 'customer_sales.contact_hash masked'];
  expect(reachOf(repoWithPiiFlow({ seesPii: false }))).toEqual(masked);
  expect(reachOf(repoWithPiiFlow().append('datapatchbay.yaml', 'warehouse: duckdb\n'))).toEqual(masked);
});

test.for([true, false])('the page and `dpb lineage --pii` name the same private columns, seeing PII: %s', (seesPii) => {
  const files = repoWithPiiFlow({ seesPii });
  const repo = files.open();
  const { platform, lineage } = opened(files);
  const start = { relation: 'sa_jaffle_customers_private.customers', column: 'email' };
  const ofCommand = lineageReport(repo, lineageOf(repo), { pii: true }).pii.find(
    ({ column }) => column === columnName(start),
  );
  const ofPage = piiReach(platform, lineage, start).filter(({ state }) => state !== 'masked');
  expect(ofPage.map(columnName)).toEqual(
    ofCommand.places.map(({ column }) => column).filter((name) => name.includes('_private.')),
  );
});

test('all that lies beyond Python code is uncertain', () => {
  expect(reachOf(repoWithPiiFlow(), 'raw_customers').slice(0, 3)).toEqual([
    'customers.* unknown?',
    'customers.email marked?',
    'customer_sales.contact marked?',
  ]);
});

test('a path runs through helpers and ports to both ends', () => {
  const { upstream, downstream } = opened(exampleRepo()).lineage.pathOf({
    relation: 'agg_jaffle_sales_private.customer_sales',
    column: 'revenue',
  });
  expect(upstream.map(({ from, flow }) => `${flow} ${columnName(from)}`)).toEqual([
    'derived agg_jaffle_sales_private.completed_orders.amount',
    'copied sa_jaffle_orders_private.orders.amount',
    'unknown sa_jaffle_orders_private.raw_orders.*',
  ]);
  expect(downstream.map(({ to, flow }) => `${flow} ${columnName(to)}`).sort()).toEqual([
    'copied ca_jaffle_loyalty_private.members.revenue',
    'filter ca_jaffle_loyalty_private.members.*',
    'unknown ca_jaffle_loyalty_private.tiers.*',
  ]);
});

test('a graph shows the nearest products, and says how many it leaves out', () => {
  const { platform, lineage } = opened(exampleRepo());
  const choice = { focus: 'sa_jaffle_orders', column: undefined, open: new Set<string>(), mostNodes: 2 };
  const { nodes, edges, left } = sceneOf(platform, lineage, new Nodes(platform, lineage), choice);
  expect([nodes.map(({ id }) => id), edges.length, left]).toEqual([['sa_jaffle_orders', 'agg_jaffle_sales'], 1, 1]);
});

test.each([
  ['email', 'email'],
  ['emial', 'email'],
  ['CustomerSales', 'customer_sales'],
  ['revnue', 'revenue'],
  ['signs in', 'email'],
  ['loyal', 'ca_jaffle_loyalty'],
  ['révenue', 'revenue'],
  ['zzzzzz', undefined],
])('a search for %s first finds %s', async (query, name) => {
  const search = new Search(opened(exampleRepo()).platform);
  await search.whenComplete;
  const [hit] = search.find(query);
  expect((hit?.column ?? hit?.table)?.name ?? hit?.product.folder).toBe(name);
});
