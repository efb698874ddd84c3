import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { SITE_FILES } from '#catalog';
import { DPB, dpb, exampleRepo, filesBelow, scratchDir } from '#core/testing';
import { catalog } from '../../api/src/index.js';
import { CUSTOMERS_PORT, STATUS } from '../../catalog/test/support/repos.js';

const ORDERS = 'data-products/sa_jaffle_orders/dataproduct.yaml';

test("the files are fixed, the same in every clone, and hold the library's data", () => {
  const [first, second] = [exampleRepo().toDisk(), exampleRepo().toDisk()];
  for (const dir of [first, first, second]) expect(dpb(dir, ['catalog']).status).toBe(0);
  expect(readdirSync(`${first}/catalog`).sort()).toEqual([...SITE_FILES].sort());
  expect(filesBelow(`${first}/catalog`)).toEqual(filesBelow(`${second}/catalog`));
  const { $comment: _, ...written } = JSON.parse(readFileSync(`${first}/catalog/catalog.json`, 'utf8'));
  expect(written).toEqual(catalog(first));
});

test('a file that someone else wrote is kept, and nothing is written', () => {
  const dir = exampleRepo().write('site/index.html', '<p>Ours</p>').toDisk();
  const { status, stderr } = dpb(dir, ['catalog', '--output', 'site']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('site/index.html was not generated')]);
  expect(filesBelow(`${dir}/site`)).toEqual({ 'index.html': '<p>Ours</p>' });
});

test('a repo with errors gets a catalog that marks what they hide', () => {
  const dir = exampleRepo().write(`${CUSTOMERS_PORT}/port.yaml`, 'access: [').toDisk();
  const output = `${scratchDir()}/new`;
  const { status, stdout } = dpb(dir, ['catalog', '--json', '-o', output]);
  expect([status, JSON.parse(stdout).errors > 0]).toEqual([0, true]);
  const { products, problems } = JSON.parse(readFileSync(`${output}/catalog.json`, 'utf8'));
  expect(products[2]).toMatchObject({ complete: false, ports: [{ grants_known: false }] });
  expect(problems).toContainEqual(expect.objectContaining({ product: 'sa_jaffle_customers', severity: 'error' }));
});

test('a status is read as PowerShell saves it, without the texts that can quote data', () => {
  const dir = exampleRepo()
    .write('status.json', Buffer.from(`\uFEFF${JSON.stringify(STATUS)}\r\n`, 'utf16le'))
    .toDisk();
  const { status } = catalog(dir, { status: `${dir}/status.json` });
  expect(status?.products[0].ports[0]).toMatchObject({ late: true, published_at: '2027-01-03T05:30:00.123Z' });
  expect(JSON.stringify(status)).not.toContain('secret');
});

test.each([
  ['{"ok": false, "error": "no connection"}', 'failed with "no connection"'],
  ['{"checked_at": "soon", "products": []}', '"checked_at" is not a time'],
  ['sa_shop  ok', 'status --json'],
])('the status %s is refused', (text, message) => {
  const dir = exampleRepo().write('status.json', text).toDisk();
  expect(() => catalog(dir, { status: `${dir}/status.json` })).toThrow(message);
});

test('--serve follows edits, and gives out only the files that it links to', async () => {
  const repo = exampleRepo();
  const dir = repo.toDisk();
  const [link, secret] = [`${CUSTOMERS_PORT}/link.yaml`, `${scratchDir()}/secret.txt`];
  writeFileSync(secret, 'a secret');
  symlinkSync(secret, `${dir}/${link}`);
  const server = spawn(process.execPath, [DPB, 'catalog', '--serve', '--port', '0', '--json'], { cwd: dir });
  onTestFinished(() => void server.kill());
  const { url } = JSON.parse((await once(server.stdout, 'data'))[0]);
  const statuses = ['', `source/${ORDERS}`, 'source/profiles.yml', `source/${link}`, 'source/..%2F..%2Fetc', '%'].map(
    async (file) => (await fetch(url + file)).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 200, 404, 404, 404, 404]);
  const [foreign] = await once(get(url, { headers: { host: 'example.com' } }), 'response');
  expect(foreign.resume().statusCode).toBe(403);

  const edits = (await fetch(`${url}edits`)).body?.getReader();
  writeFileSync(`${dir}/${ORDERS}`, repo.read(ORDERS).replace('Shop operations team', 'Till team'));
  while (!(await (await fetch(`${url}data.js`)).text()).includes('Till team')) await edits?.read();
  expect(readdirSync(dir)).not.toContain('catalog');
});

test('code owners: --check fails until the lines are written, and again once a later line overrides them', () => {
  const dir = exampleRepo()
    .append(ORDERS, 'contacts: { github: "@example/shop" }\n')
    .write('CODEOWNERS', '/docs/ @example/docs\r\n')
    .toDisk();
  const run = (...flags: string[]) => dpb(dir, ['export', 'codeowners', ...flags]);
  expect([run('--check').status, run().stdout, run('--check').status]).toEqual([
    1,
    '/data-products/sa_jaffle_orders/ @example/shop\n',
    0,
  ]);
  writeFileSync(`${dir}/CODEOWNERS`, '* @example/all\r\n', { flag: 'a' });
  expect([run('--check').status, run().stderr]).toEqual([
    1,
    expect.stringContaining('no owner approves changes to agg_jaffle_sales'),
  ]);
  const lines = readFileSync(`${dir}/CODEOWNERS`, 'utf8')
    .split('\r\n')
    .filter((line) => /^[/*]/.test(line));
  expect(lines).toEqual(['/docs/ @example/docs', '* @example/all', '/data-products/sa_jaffle_orders/ @example/shop']);
});

test('an owner that a code host would skip is refused', () => {
  const repo = exampleRepo().append(ORDERS, 'contacts: { github: example/shop }\n');
  const { status, stderr } = dpb(repo.toDisk(), ['export', 'codeowners']);
  expect([status, stderr]).toEqual([2, expect.stringContaining(repo.at(ORDERS, 'github'))]);
});

test('OpenLineage events carry schema, owners and column lineage', () => {
  const { events } = JSON.parse(
    dpb(exampleRepo().toDisk(), ['export', 'openlineage', '--json', '--namespace', 'postgres://db:5432']).stdout,
  );
  const { inputs, outputs } = events.find(({ job }) => job?.name === 'agg_jaffle_sales_private.customer_sales');
  const { schema, ownership, columnLineage } = outputs[0].facets;
  expect(inputs).toContainEqual({ namespace: 'postgres://db:5432', name: 'sa_jaffle_customers.customers' });
  expect([schema.fields[0].type, ownership.owners[0].name]).toEqual(['integer', 'Finance team']);
  expect(columnLineage.fields.city.inputFields).toMatchObject([
    { name: 'sa_jaffle_customers.customers', field: 'city' },
  ]);
});
