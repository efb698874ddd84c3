import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { exampleRepo, PROJECT_ROOT, TestRepo } from '#core/testing';
import { launchBrowser } from '../../stack/src/browser.js';
import { CUSTOMERS_PORT, repoWithPiiFlow, STATUS } from './support/repos.js';
import { catalogDir, fromDisk, fromSubpath, visit } from './support/visit.js';

let browser: Browser;
beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(() => browser.close());

const WIDE = { width: 1360, height: 820 };
const PHONE = { width: 360, height: 740 };

test.each([
  ['wide and light, from a file', fromDisk, WIDE, 'light'],
  ['on a phone and dark, from a file', fromDisk, PHONE, 'dark'],
  ['wide and dark, below a path', fromSubpath, WIDE, 'dark'],
  ['on a phone and light, below a path', fromSubpath, PHONE, 'light'],
] as const)('each page answers its questions: %s', async (_, host, viewport, colorScheme) => {
  const repo = repoWithPiiFlow().write('status.json', JSON.stringify(STATUS));
  const base = await host(catalogDir(repo, '--status', 'status.json', '--source-url', 'https://example.com/blob/main'));
  const { page, shows, follow } = await visit(browser, base, { viewport, colorScheme });
  await shows('Data products', 'Late', '2027-01-05 06:00 UTC');
  await page.getByLabel('Domain').selectOption('customers');
  await expect.poll(() => page.locator('h3').allTextContents(), { timeout: 60_000 }).toEqual(['sa_jaffle_customers']);

  await follow('sa_jaffle_customers');
  await shows(
    'sa_jaffle_customers',
    'Customer care team',
    '24h',
    '2027-01-03 05:30 UTC',
    'customers.email: unique',
    'agg_jaffle_sales',
  );
  await page.locator('.rows').getByRole('link', { name: 'customers', exact: true }).click();
  await shows(
    'customers',
    'from "sa_jaffle_customers"."customers"',
    '- your_role',
    'primary key (customer_id)',
    '1,200',
  );
  expect(await page.getByRole('link', { name: 'customers.yaml' }).getAttribute('href')).toBe(
    `https://example.com/blob/main/${CUSTOMERS_PORT}/customers.yaml`,
  );

  await follow('Who sees email');
  await shows('email', 'It reaches 2 other columns', 'Declared safe');
  const seenBy = (column: RegExp) => page.getByRole('row', { name: column }).locator('.chips a').allTextContents();
  expect(await seenBy(/contact Marked/)).toEqual(['dp_agg_jaffle_sales']);
  expect(await seenBy(/contact_hash/)).toContain('analysts');
  await follow('analysts');
  await shows('analysts', 'can read 4 tables', 'Gets NULL');
  await follow('Access');
  await shows('Access', 'customer_care');

  await follow('Lineage');
  await shows('Lineage', 'ca_jaffle_loyalty');
  const lefts = ['sa_jaffle_orders', 'agg_jaffle_sales', 'ca_jaffle_loyalty'].map(
    async (name) => (await page.getByTitle(name, { exact: true }).boundingBox())?.x ?? Number.NaN,
  );
  const [source, middle, consumer] = await Promise.all(lefts);
  expect(source < middle && middle < consumer).toBe(true);
  for (const name of [/^agg_jaffle_sales .*tables/, 'customer_sales', 'city']) await follow(name);
  await shows('Lineage', 'Made from', 'ca_jaffle_loyalty.members.city');
  expect(await page.locator('.column.lit').allTextContents()).toEqual(['city?', 'city', 'city']);
  expect(await page.locator('.table.unknown strong').allTextContents()).toEqual([
    'raw_customers',
    'customers',
    'tiers',
  ]);

  const link = page.url();
  await page.goBack();
  await page.getByText('Made from').waitFor({ state: 'detached' });
  await page.goto('about:blank');
  await page.goto(link);
  await page.getByText('Made from').waitFor();
});

test.runIf(process.env.DPB_SAVE_PICTURE)("the README's picture", async () => {
  const { page, shows, open } = await visit(browser, await fromDisk(catalogDir(exampleRepo())), {
    viewport: { width: 1500, height: 640 },
  });
  const table = 'agg_jaffle_sales_private.customer_sales';
  await open(`lineage?product=agg_jaffle_sales&open=agg_jaffle_sales&open=${table}&table=${table}&column=city`);
  await shows('Lineage', 'Made from');
  await page.screenshot({ path: `${PROJECT_ROOT}docs/images/catalog.png` });
});

test('a search needs no mouse, forgives a typing mistake, and is one step back', async () => {
  const { page, shows } = await visit(browser, await fromDisk(catalogDir(exampleRepo())));
  await shows('Data products');
  await page.keyboard.type('/emial');
  await shows('Search', '2 results for “emial”');
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await shows('customers');
  expect(await page.locator('tr.chosen th').textContent()).toMatch(/^email/);
  await page.goBack();
  await shows('Search');
  await page.goBack();
  await shows('Data products');
});

test('an empty repo, a broken one and a stale link get honest pages', async () => {
  const empty = await visit(browser, await fromDisk(catalogDir(new TestRepo())));
  await empty.shows('Data products', 'no data products yet');
  await empty.follow('Lineage');
  await empty.shows('Lineage', 'nothing to draw');
  await empty.follow('Access');
  await empty.shows('Access', 'No port lists a reader');

  const unusable = await visit(browser, await fromDisk(catalogDir(exampleRepo().write('datapatchbay.yaml', '['))));
  await unusable.shows('Data products', 'No data product could be read');

  const repo = exampleRepo()
    .write(`${CUSTOMERS_PORT}/port.yaml`, 'access: [')
    .write('data-products/sa_jaffle_orders/dataproduct.yaml', ':\n-')
    .write('data-products/agg_jaffle_sales/models/completed_orders.sql', '{{ run_query("select 1") }}');
  const { shows, open, follow } = await visit(browser, await fromDisk(catalogDir(repo)));
  await shows('Data products', 'may be incomplete', 'Incomplete');
  await follow('sa_jaffle_customers');
  await shows('sa_jaffle_customers', 'Unknown: its file has an error');
  await follow(/^Problems/);
  await shows('Problems', 'port.yaml:');
  await open('lineage?table=agg_jaffle_sales_private.completed_orders&column=amount');
  await shows('Lineage', 'Unknown');
  for (const [view, title] of [
    ['table?name=gone', 'table'],
    ['lineage?product=gone', 'product or table'],
    ['access?role=gone', 'role'],
    ['constructor', 'page'],
  ]) {
    await open(view);
    await shows(`No such ${title}`);
  }
});

test('hostile text stays text', async () => {
  const text = `</script><img src=x onerror=alert(1)>'\\"\u2028 [a](javascript:alert(1)) ![b](https://example.com/b.png) **bold**`;
  const yaml = JSON.stringify(text);
  const repo = exampleRepo()
    .replace('data-products/sa_jaffle_customers/dataproduct.yaml', 'Customer care team', yaml)
    .replace(
      'data-products/sa_jaffle_customers/dataproduct.yaml',
      'The people who have an account with the shop.',
      yaml,
    )
    .append(
      'data-products/sa_jaffle_customers/dataproduct.yaml',
      `contacts: { slack: ${yaml}, github: ${yaml} }\n${yaml}: 1\n`,
    )
    .replace(`${CUSTOMERS_PORT}/customers.yaml`, 'The address that the customer signs in with.', yaml)
    .replace(`${CUSTOMERS_PORT}/customers.yaml`, 'name: city', 'name: __proto__')
    .replace(`${CUSTOMERS_PORT}/port.yaml`, 'analysts', 'constructor');
  const { page, shows, open } = await visit(browser, await fromDisk(catalogDir(repo)), { viewport: PHONE });
  const views = {
    '': 'Data products',
    '?q=onerror': 'Search',
    'product?name=sa_jaffle_customers': 'sa_jaffle_customers',
    'table?name=sa_jaffle_customers.customers': '.customers',
    'lineage?open=sa_jaffle_customers&open=sa_jaffle_customers_private.customers': 'Lineage',
    problems: 'Problems',
  };
  for (const [view, title] of Object.entries(views)) {
    await open(view);
    await shows(title, '<img src=x');
    expect(await page.locator('main :is(img, script, a[href^=javascript])').count()).toBe(0);
    if (view.startsWith('table')) expect(await page.locator('.prose strong').textContent()).toBe('bold');
  }
});
