import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { expose, move, newEmptyProduct } from '#authoring';
import { dbtProject, faults, imported, parsed } from './parsed.js';
import { author } from './support.js';

const [SHOP, FINANCE] = ['data-products/sa_shop', 'data-products/agg_finance'];
const PEOPLE = { id: 'BIGINT', email: 'VARCHAR' };

/** One product: people -> orders -> revenue, of which only the last is public. */
function shop() {
  const project = dbtProject({
    'models/people.sql': "select 1 as id, 'a' as email\n",
    'models/orders.sql': "{{ config(materialized='incremental') }}\nselect id, email from {{ ref('people') }}\n",
    'models/revenue.sql': "-- In cents.\nselect sum(id) as id from {{ ref('orders') }}\n",
    'tests/positive.sql': "select id from {{ ref('revenue') }} where id < 0\n",
    'models/schema.yml': `models:
  - name: people
    columns:
      # From the till.
      - { name: email, config: { tags: [pii] } }
  # One row for each order.
  - name: orders
    columns:
      - { name: id, data_tests: [unique] }
`,
  });
  const { repo } = imported(parsed(project, { people: { columns: PEOPLE }, orders: { columns: PEOPLE } }));
  author(repo, newEmptyProduct, { name: 'finance', kind: 'aggregate', owner: 'Finance team' });
  return repo;
}

test('an empty product has no table and no code, and validates', () => {
  const repo = shop();
  expect(Object.keys(repo.files).filter((file) => file.startsWith(FINANCE))).toEqual([
    `${FINANCE}/dataproduct.yaml`,
    `${FINANCE}/outputs/agg_finance/port.yaml`,
  ]);
  expect(repo.problems().filter(({ rule, severity }) => severity === 'error' && rule !== 'dbt-manifest')).toEqual([]);
});

test('expose needs no catalog for an unchanged model, and carries its PII, tests and comments', () => {
  const repo = shop();
  author(repo, expose, { model: 'orders' });
  const table = repo.read(`${SHOP}/outputs/sa_shop/orders.yaml`);
  expect(parse(table).columns).toEqual([
    { name: 'id', type: 'bigint', rules: ['unique'] },
    { name: 'email', type: 'varchar', pii: true },
  ]);
  expect(table).toContain('# One row for each order.');
  expect(repo.read(`${SHOP}/models/orders.sql`)).toContain('incremental');
  expect(repo.read(`${SHOP}/models/schema.yml`)).toMatch(
    /^models:\n {2}- name: people\n.*# From the till.\n[^\n]*\n$/s,
  );
});

test('a new model gets the types of the columns that it copies, and no type is guessed', () => {
  const repo = shop()
    .write(`${SHOP}/models/contacts.sql`, "select email as address from {{ ref('people') }}")
    .write(`${SHOP}/models/sizes.sql`, "select id, id * 1.5 as size from {{ ref('people') }}");
  author(repo, expose, { model: 'contacts' });
  expect(parse(repo.read(`${SHOP}/outputs/sa_shop/contacts.yaml`)).columns).toEqual([
    { name: 'address', type: 'varchar', pii: true },
  ]);
  expect(() => author(repo, expose, { model: 'sizes' })).toThrow(/dbt docs generate.*data_type.*: sizes \(size\)/);
  repo.write(
    `${SHOP}/models/sizes_types.yml`,
    'models: [{ name: sizes, columns: [{ name: size, data_type: numeric }] }]',
  );
  author(repo, expose, { model: 'sizes' });
  expect(parse(repo.read(`${SHOP}/outputs/sa_shop/sizes.yaml`)).columns[1]).toEqual({ name: 'size', type: 'numeric' });
});

test('the first model of an empty product can be exposed', () => {
  const repo = shop()
    .write(`${FINANCE}/models/rates.sql`, 'select 1 as id, 2 as rate')
    .write(
      `${FINANCE}/models/types.yml`,
      'models: [{ name: rates, columns: [{ name: id, data_type: int }, { name: rate, data_type: int }] }]',
    );
  author(repo, expose, { model: 'rates' });
  expect(
    repo
      .open()
      .product('agg_finance')
      ?.tables.map(({ name }) => name),
  ).toEqual(['rates']);
});

test('a model moves with its table file and tests, and moving it back ends the read', () => {
  const repo = shop();
  author(repo, move, { models: ['revenue'], to: 'finance' });
  expect(repo.read(`${FINANCE}/models/revenue.sql`)).toBe(
    "-- In cents.\nselect sum(id) as id from {{ source('sa_shop', 'orders') }}\n",
  );
  expect(Object.keys(repo.files)).toEqual(
    expect.arrayContaining([`${FINANCE}/tests/positive.sql`, `${FINANCE}/outputs/agg_finance/revenue.yaml`]),
  );
  expect(parse(repo.read(`${SHOP}/outputs/sa_shop/port.yaml`)).access).toEqual({
    readers: [{ product: 'agg_finance' }],
  });
  expect(faults(repo)).toEqual([]);

  author(repo, move, { models: ['revenue'], to: 'sa_shop' });
  expect(repo.read(`${SHOP}/models/revenue.sql`)).toContain("ref('orders')");
  expect(repo.read(`${SHOP}/outputs/sa_shop/port.yaml`)).toMatch(/# Warehouse roles.*readers: \[\]/s);
  expect(Object.keys(repo.files).filter((file) => file.startsWith(`${FINANCE}/inputs`))).toEqual([]);
  expect(faults(repo)).toEqual([]);
});

test("a move keeps an unused input whose folder holds a file of the user's", () => {
  const repo = shop();
  const file = `${FINANCE}/inputs/sa_shop/NOTES.md`;
  author(repo, move, { models: ['revenue'], to: 'finance' });
  const { notes } = author(repo.write(file, 'Agreed in May.'), move, { models: ['revenue'], to: 'sa_shop' });
  expect(repo.read(file)).toBe('Agreed in May.');
  expect(notes).toContainEqual(expect.stringContaining(file));
  expect(faults(repo)).toEqual([]);
});

test('a moved table with PII does not join a port that has other roles as readers, and any other move names them', () => {
  const repo = shop();
  author(repo, move, { models: ['revenue'], to: 'finance' });
  repo.write(`${FINANCE}/outputs/agg_finance/port.yaml`, 'schema_version: 1\naccess: { pii_readers: [agency] }\n');
  author(repo, expose, { model: 'people' });
  author(repo, move, { models: ['people', 'orders'], to: 'finance' });
  expect(Object.keys(repo.files)).toContain(`${FINANCE}/outputs/agg_finance_internal/people.yaml`);

  author(repo, move, { models: ['revenue'], to: 'sa_shop' });
  repo.write(`${SHOP}/outputs/sa_shop/port.yaml`, 'schema_version: 1\naccess: { readers: [] }\n');
  const { notes } = author(repo, move, { models: ['revenue'], to: 'finance' });
  expect(notes).toContain('agg_finance.revenue gains the readers of that port: agency (a PII reader)');
});

test('on a warehouse without transactions, the script for the history has none', () => {
  const repo = shop().append('datapatchbay.yaml', 'warehouse: trino\n');
  author(repo, move, { models: ['people', 'orders', 'revenue'], to: 'finance' });
  const statements = repo.read('migration/orders-to-agg_finance/history.sql').match(/^\w+/gm);
  expect(statements).toEqual(['create', 'create']);
});

test('a moved model keeps its PII and its history', () => {
  const repo = shop();
  const { notes } = author(repo, move, { models: ['orders', 'revenue'], to: 'finance' });
  expect(notes).toContain('agg_finance is a PII reader of sa_shop, because it uses people.email');
  expect(notes).toContain('sa_shop.people is public, and agg_finance can read it');
  expect(repo.read('migration/orders-to-agg_finance/history.sql')).toContain(
    'insert into "agg_finance_private"."orders" select * from "sa_shop_private"."orders"',
  );
  expect(repo.read('migration/orders-to-agg_finance/history.sql')).toMatch(/^-- .*no superuser.*GRANT/m);
  expect(repo.read(`${FINANCE}/models/schema.yml`)).toContain('# One row for each order.');
  expect(faults(repo)).toEqual([]);
});

test.each([
  [() => author(shop(), move, { models: ['orders'], to: 'finance' }), /circle.*orders \(agg_finance\) reads people/s],
  [() => author(shop(), move, { models: ['order'], to: 'finance' }), /did you mean 'orders'/],
  [() => author(shop(), move, { models: ['orders'], to: 'shop' }), /in sa_shop already/],
  [() => author(shop(), expose, { model: 'revenue' }), /public already, as sa_shop.revenue/],
])('refusal %#', (command, message) => {
  expect(command).toThrow(message);
});
