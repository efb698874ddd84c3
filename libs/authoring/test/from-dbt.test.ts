import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { importDbtProject } from '#authoring';
import { memoryTree, TestRepo } from '#core/testing';
import { faults, parsed } from './parsed.js';
import { shopProject } from './shop-project.js';
import { author } from './support.js';

const DIR = 'data-products/agg_shop';
const TABLES = `${DIR}/outputs/agg_shop`;
const SHOP = { name: 'shop', kind: 'aggregate', owner: 'Finance team' };

function imported(project: TestRepo, repo = new TestRepo(), answers = SHOP) {
  const { notes } = author(repo, importDbtProject, answers, '/platform/old', memoryTree(project.files));
  return { repo, notes, yaml: (file: string) => parse(repo.read(file)) };
}

/** A project of one model, `m`, with one column, `c`. */
function oneModel(sql: string, column = '', files = {}) {
  const properties = `models:\n  - name: m\n    columns:\n      - { name: c, data_type: text, ${column} }\n`;
  return new TestRepo({ 'dbt_project.yml': 'name: shop\n', 'models/m.sql': sql, 'models/m.yml': properties, ...files });
}

describe('a whole project', () => {
  const columns = {
    order_id: 'INTEGER',
    customer_id: 'INTEGER',
    status: 'VARCHAR',
    amount: 'DECIMAL(10,2)',
    ordered_on: 'DATE',
    is_big: 'BOOLEAN',
  };
  const project = parsed(shopProject(), {
    orders: { columns, config: { access: 'public' } },
    customers: { columns: { customer_id: 'INTEGER', name: 'VARCHAR', postcode: 'VARCHAR', orders: 'BIGINT' } },
  });
  const { repo, yaml } = imported(project);

  test('the catalog gives the columns, and tests become rules where one means the same', () => {
    expect(yaml(`${TABLES}/customers.yaml`).columns).toEqual([
      { name: 'customer_id', type: 'integer', rules: ['unique', 'not_null'] },
      { name: 'name', type: 'varchar', pii: true },
      { name: 'postcode', type: 'varchar', rules: [{ rule: 'not_null', severity: 'warning' }] },
      { name: 'orders', type: 'bigint' },
    ]);
    const { columns, build } = yaml(`${TABLES}/fct_orders.yaml`);
    expect(columns[0].rules).toEqual(['unique']);
    expect(columns[2]).toEqual({
      name: 'status',
      type: 'varchar',
      description: 'Where the order is.',
      rules: [{ rule: 'accepted_values', values: ['placed', "won't ship", 'no'], severity: 'warning' }],
    });
    expect(build.dbt.columns).toEqual([
      {
        name: 'customer_id',
        data_tests: [{ relationships: { arguments: { to: "ref('customers')", field: 'customer_id' } } }],
      },
      { name: 'amount', data_tests: ['positive', { not_null: { config: { where: "status = 'placed'" } } }] },
    ]);
  });

  test('the other files stay as they are', () => {
    for (const file of ['models/staging/stg_customers.sql', 'models/staging/sources.yml', 'seeds/raw_customers.csv'])
      expect(repo.read(`${DIR}/${file}`)).toBe(project.read(file));
    expect(yaml(`${DIR}/models/marts/schema.yml`)).toMatchObject({ exposures: [{ name: 'board' }] });
    expect(repo.read(`${DIR}/TODO.md`)).toContain('on-run-end');
  });

  test('a second import shares the macros and vars, and clashes with nothing', () => {
    const second = imported(project, new TestRepo({ ...repo.files }), { ...SHOP, name: 'outlet' });
    expect(Object.keys(second.repo.files).filter((file) => file.endsWith('money.sql'))).toEqual([
      'macros/shop/money.sql',
    ]);
    expect(second.yaml('data-products/agg_outlet/models/shop/staging/sources.yml').sources).toMatchObject([
      { name: 'shop_till', schema: 'till' },
    ]);
    expect(faults(second.repo).filter((fault) => !fault.includes('pii-unverified'))).toEqual([]);
  });
});

test('without a manifest it goes by the files, and makes up no type', () => {
  expect(faults(imported(oneModel('select 1 as c')).repo)).toEqual([]);
  const { repo } = imported(shopProject());
  expect(repo.read(`${DIR}/TODO.md`)).toContain('customers (name, postcode)');
});

test.each([
  ['{ test_name: not_null, config: { severity: WARN } }', { rule: 'not_null', severity: 'warning' }],
  ['{ accepted_values: { values: [Y, N, 01067] } }', { rule: 'accepted_values', values: ['Y', 'N', '01067'] }],
  ['{ accepted_values: { values: [1, 2], quote: false } }', { rule: 'accepted_values', values: [1, 2] }],
  ['{ accepted_values: { values: [current_date], quote: false } }', undefined],
  ['{ accepted_values: { values: "{{ var(\'all\') }}" } }', undefined],
  ['{ unique: { config: { error_if: ">10" } } }', undefined],
  ['{ unique: { enabled: false } }', undefined],
])('the test %s', (written, rule) => {
  const { columns, build } = imported(oneModel('select 1', `tests: [${written}]`)).yaml(`${TABLES}/m.yaml`);
  expect(columns[0].rules?.[0]).toEqual(rule);
  expect(build.dbt?.columns[0].data_tests.length).toBe(rule ? undefined : 1);
});

test('a long number keeps its digits, and a failing test stays one in a repo that only warns', () => {
  const lenient = new TestRepo().append('datapatchbay.yaml', 'severity: warning\n');
  const { repo } = imported(
    oneModel('select 1', 'tests: [{ accepted_values: { values: [12345678901234567891] } }]'),
    lenient,
  );
  expect(repo.read(`${TABLES}/m.yaml`)).toMatch(/values: \[12345678901234567891\]\n\s+severity: error/);
});

test.each([
  ["{{ config(schema='x') }}\n\nselect 1", 'select 1'],
  [
    "{{\r\n  config(\r\n    grants={'select': ['a', 'b']},\r\n    materialized='incremental',\r\n  )\r\n}}",
    "{{\r\n  config(\r\n    materialized='incremental',\r\n  )\r\n}}",
  ],
])('the model %j', (before, after) => {
  const { repo } = imported(oneModel(before));
  expect(repo.read(`${DIR}/models/m.sql`)).toBe(after);
});

test('refuses a folder without a project, and properties that it cannot read', () => {
  expect(() => imported(new TestRepo({}))).toThrow(/no dbt_project.yml/);
  expect(() => imported(oneModel('', '', { 'models/x.yml': 'models: [' }))).toThrow(/models\/x.yml:1/);
});
