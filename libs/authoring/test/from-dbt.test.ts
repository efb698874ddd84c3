import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { importDbtProject } from '#authoring';
import { memoryTree, TestRepo } from '#core/testing';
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
  const { repo, notes, yaml } = imported(shopProject());

  test('properties become table files, and tests become rules where one means the same', () => {
    expect(yaml(`${TABLES}/customers.yaml`).columns).toEqual([
      { name: 'customer_id', type: 'integer', rules: ['unique', 'not_null'] },
      { name: 'name', pii: true },
      { name: 'postcode', rules: [{ rule: 'not_null', severity: 'warning' }] },
      { name: 'orders', type: 'bigint' },
    ]);
    const { columns, build } = yaml(`${TABLES}/orders.yaml`);
    expect(columns[0].rules).toEqual(['unique']);
    expect(columns[2]).toEqual({
      name: 'status',
      description: 'Where the order is.',
      rules: [{ rule: 'accepted_values', values: ['placed', "won't ship", 'no'], severity: 'warning' }],
    });
    expect(build.dbt).toEqual({
      config: { tags: ['nightly'] },
      columns: [
        {
          name: 'customer_id',
          data_tests: [{ relationships: { arguments: { to: "ref('agg_shop__customers')", field: 'customer_id' } } }],
        },
        { name: 'amount', data_tests: ['positive', { not_null: { config: { where: "status = 'placed'" } } }] },
      ],
    });
  });

  test('models are renamed with their calls, and only in Jinja', () => {
    expect(repo.read(`${DIR}/models/agg_shop__orders.sql`)).toBe(`{{ config(tags=['finance']) }}
-- One row per ref('stg_orders').
select *, amount >= {{ var('big_order') }} as is_big from {{ ref('agg_shop__stg_orders') }}
`);
    expect(repo.read(`${DIR}/models/staging/agg_shop__stg_customers.sql`)).toContain('ref("agg_shop__raw_customers")');
    expect(repo.read(`${DIR}/seeds/agg_shop__raw_customers.csv`)).toBe(shopProject().read('seeds/raw_customers.csv'));
    expect(yaml(`${DIR}/models/_external.yml`).sources).toMatchObject([{ name: 'agg_shop__till', schema: 'till' }]);
  });

  test('lists what is left to do, also in a file', () => {
    const points = [
      /analyses\/churn.sql: .*not copied/,
      /schema.yml: 'board' under 'exposures'/,
      /orders.sql: dropped its alias/,
      /stg_customers.sql: dropped its schema/,
      /stg_orders.sql: dropped its schema/,
      /customers.yaml: give these columns a 'type': name, postcode/,
      /customers.yaml: add any column/,
      /orders.yaml: 'orders' was materialized as view/,
      /orders.yaml: give these columns a 'type': status, amount/,
      /orders.yaml: add any column/,
      /sources.yml: .*let the role dp_agg_shop select/,
      /dbt_project.yml: .*its own profile/,
      /dbt_project.yml: 'on-run-end'/,
    ];
    expect(notes).toEqual([...points, /dpb generate/].map((point) => expect.stringMatching(point)));
    expect(repo.read(`${DIR}/TODO.md`).match(/^- \[ \]/gm)).toHaveLength(points.length);
  });

  test('no type is made up: the product fails validation until each is given', () => {
    expect(repo.problems().filter(({ rule }) => rule === 'missing-key')).toHaveLength(4);
  });
});

test("dbt's catalog gives the types, and the columns that the properties leave out", () => {
  const columns = { B: { name: 'c', type: 'VARCHAR', index: 2 }, A: { name: 'id', type: 'INTEGER', index: 1 } };
  const catalog = JSON.stringify({ nodes: { 'model.shop.m': { columns } } });
  const { yaml, repo } = imported(oneModel('select 1', '', { 'target/catalog.json': catalog }));
  expect(yaml(`${TABLES}/m.yaml`).columns).toEqual([
    { name: 'id', type: 'integer' },
    { name: 'c', type: 'text' },
  ]);
  expect(repo.problems().map(({ rule }) => rule)).toEqual(['dbt-manifest']);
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
  expect(build?.dbt.columns[0].data_tests.length).toBe(rule ? undefined : 1);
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
  [
    "{% set x = ref( 'h' ) %}{# ref('h') #}{% raw %}{{ ref('h') }}{% endraw %}",
    "{% set x = ref( 'agg_shop__h' ) %}{# ref('h') #}{% raw %}{{ ref('h') }}{% endraw %}",
  ],
  [
    "{{ star(ref('h'), except=['a']) }} {{ ref('other', 'h') }}",
    "{{ star(ref('agg_shop__h'), except=['a']) }} {{ ref('other', 'h') }}",
  ],
])('the model %j', (before, after) => {
  const { repo } = imported(oneModel(before, '', { 'models/h.sql': 'select 1' }));
  expect(repo.read(`${DIR}/models/agg_shop__m.sql`)).toBe(after);
});

test.each([
  [{ 'models/h.sql': "\n{{ ref('a' ~ b) }}" }, /old\/models\/h.sql:2: .*computed/],
  [{ 'models/h.sql': "{{ ref('history') }}" }, /ref\('history'\) was left as it is/],
  [{ 'models/h.sql': '{{ shop.money() }}' }, /old project's name/],
  [{ 'models/m.sql': "{{ config(materialized='incremental', on_schema_change='ignore') }}" }, /refuses 'ignore'/],
  [{ 'dbt_project.yml': 'name: shop\nsource-paths: [sql]\n' }, /'source-paths' was not carried over/],
  [{ 'models/h.py': '' }, /Python model/],
  [{ 'snapshots/history.sql': '' }, /snapshot holds history/],
  [{ 'seeds/old.csv': Buffer.from('café', 'latin1') }, /old.csv: it is not UTF-8/],
  [{ 'models/u.yml': 'unit_tests: [{ name: sums }]' }, /'sums' under 'unit_tests'/],
  [{ 'models/u.yml': 'models: [{ name: gone }]' }, /properties of 'gone'/],
  [
    { 'models/e.sql': "{{ config(materialized='ephemeral') }}", 'models/e.yml': 'models: [{ name: e }]' },
    /is ephemeral/,
  ],
  [{ 'macros/s.sql': '{% macro generate_alias_name() %}{% endmacro %}' }, /generate_alias_name/],
  [{ 'packages.yml': 'packages: []' }, /dbt deps/],
  [{ 'seeds/t.csv': 'a', 'models/s.yml': 'sources: [{ name: raw, tables: [{ name: t }] }]' }, /named like a seed/],
  [{ 'models/m.yml': '# none' }, /no model became a table/],
  [
    { 'models/m.yml': 'models: [{ name: m, columns: [{ name: Order ID, data_type: text }] }]' },
    /'Order ID' is not snake_case/,
  ],
])('says what it could not carry over: %j', (files, point) => {
  expect(imported(oneModel('select 1', '', files)).notes).toContainEqual(expect.stringMatching(point));
});

test('a second import shares the macros and vars, and clashes with nothing', () => {
  const { repo, notes } = imported(shopProject());
  const second = imported(shopProject(), repo, { ...SHOP, name: 'outlet' });
  expect(second.notes).toHaveLength(notes.length);
  expect(Object.keys(repo.files).filter((file) => file.endsWith('money.sql'))).toEqual(['macros/agg_shop/money.sql']);
});

test("a project at the repo's own root keeps its files and its folders", () => {
  const repo = shopProject().write('datapatchbay.yaml', 'schema_version: 1\n');
  const { updated, created, notes } = author(repo, importDbtProject, SHOP, '/platform', memoryTree({ ...repo.files }));
  expect(updated).toEqual(['dbt_project.yml']);
  expect(parse(repo.read('dbt_project.yml'))['model-paths']).toEqual(['models', `${DIR}/models`]);
  expect(created.filter((file) => !file.startsWith(DIR))).toEqual([
    '.gitignore',
    'macros/datapatchbay.sql',
    'macros/generate_schema_name.sql',
  ]);
  expect(notes).toContainEqual(expect.stringContaining('the original models are still built'));
});

test('a var that holds a ref() is renamed too', () => {
  const { yaml } = imported(oneModel('', '', { 'dbt_project.yml': `name: shop\nvars: { input: "{{ ref('m') }}" }\n` }));
  expect(yaml('dbt_project.yml').vars).toEqual({ input: "{{ ref('agg_shop__m') }}" });
});

test('refuses a folder without a project, and properties that it cannot read', () => {
  expect(() => imported(new TestRepo({}))).toThrow(/no dbt_project.yml/);
  expect(() => imported(oneModel('', '', { 'models/x.yml': 'models: [' }))).toThrow(/models\/x.yml:1/);
});
