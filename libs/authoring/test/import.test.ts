import { describe, expect, test } from 'vitest';
import { importProject, init } from '#authoring';
import { memoryTree, TestRepo } from '#core/testing';
import { dbtProject, faults, imported, parsed, type Resolved } from './parsed.js';
import { author } from './support.js';

const from = (model: string, columns = 'id') => `select ${columns} from {{ ref('${model}') }}\n`;
const CHAIN = {
  'seeds/raw.csv': 'id\n1\n',
  'models/staging/stg.sql': from('raw'),
  'models/orders/orders.sql': from('stg'),
  'models/finance/costs.sql': from('orders'),
  'models/finance/revenue.sql': from('costs'),
};
const chain = (files = {}, resolved: Record<string, Resolved> = {}, more = {}) =>
  parsed(dbtProject({ ...CHAIN, ...files }), resolved, more);
const SPLIT = { product: ['finance=path:models/finance', 'orders'] };
const [ORDERS, FINANCE] = ['data-products/sa_orders', 'data-products/agg_finance'];

/** The product of each model and seed. */
const homes = ({ repo }: { repo: TestRepo }) =>
  Object.fromEntries(
    Object.keys(repo.files).flatMap((file) => {
      const [, product, name] =
        /^data-products\/(\w+)\/(?:models|seeds)\/(?:.*\/)?(\w+)\.(?:sql|csv)$/.exec(file) ?? [];
      return name ? [[name, product]] : [];
    }),
  );

describe('products', () => {
  test('a read between two becomes a port, an input, a reader and a source()', () => {
    const { repo, products, yaml } = imported(chain(), SPLIT);
    expect(products).toEqual([
      {
        product: 'agg_finance',
        kind: 'aggregate',
        owner: 'Data team',
        ports: [{ port: 'agg_finance', tables: ['revenue'] }],
        reads: ['sa_orders'],
      },
      {
        product: 'sa_orders',
        kind: 'source-aligned',
        owner: 'Data team',
        ports: [{ port: 'sa_orders', tables: ['orders'] }],
        reads: [],
      },
    ]);
    expect(repo.read(`${FINANCE}/models/finance/costs.sql`)).toBe(
      "select id from {{ source('sa_orders', 'orders') }}\n",
    );
    expect(repo.read(`${FINANCE}/models/finance/revenue.sql`)).toBe(from('costs'));
    expect(yaml(`${ORDERS}/outputs/sa_orders/port.yaml`).access.readers).toEqual([{ product: 'agg_finance' }]);
    expect(yaml(`${ORDERS}/outputs/sa_orders/orders.yaml`).build).toEqual({ model: 'orders' });
    expect(faults(repo)).toEqual([]);
    expect(repo.files).not.toHaveProperty(['TODO.md']);
  });

  test.each([
    [['a=+orders', 'b'], 'sa_a sa_a sa_a agg_b agg_b'],
    [['b=orders+', 'a'], 'sa_a sa_a agg_b agg_b agg_b'],
    [['b=tag:money revenue', 'a=path:./models/orders/'], 'sa_a sa_a sa_a agg_b agg_b'],
    [['b=revenue', 'a=+costs+'], 'sa_a sa_a sa_a sa_a agg_b'],
    [['a=stg', 'b=costs'], 'sa_a sa_a agg_b agg_b agg_b'],
  ])('%j', (product, expected) => {
    const found = homes(imported(chain({}, { costs: { config: { tags: ['money'] } } }), { product }));
    expect(['raw', 'stg', 'orders', 'costs', 'revenue'].map((name) => found[name]).join(' ')).toBe(expected);
  });

  test("each dbt group is one, with the group's owner, and --kind outweighs the guess", () => {
    const groups = {
      a: { name: 'shop', owner: { name: 'Shop team' } },
      b: { name: 'money', owner: { email: 'money@example.com' } },
    };
    const project = chain(
      {},
      { orders: { config: { group: 'shop' } }, costs: { config: { group: 'money' } } },
      { groups },
    );
    const { products } = imported(project, { owner: undefined, kind: ['money=consumer-aligned'] });
    expect(products.map(({ product, owner }) => `${product} ${owner}`)).toEqual([
      'ca_money money@example.com',
      'sa_shop Shop team',
    ]);
  });

  test('public are the ends, `access: public` and the parents of exposures', () => {
    const exposures = { e: { unique_id: 'e', resource_type: 'exposure', depends_on: { nodes: ['model.shop.costs'] } } };
    const { products } = imported(chain({}, { orders: { config: { access: 'public' } } }, { exposures }));
    expect(products[0].ports).toEqual([{ port: 'sa_shop', tables: ['costs', 'orders', 'revenue'] }]);
  });

  test('tables with other grants get a port of their own, so that no role reads more than it did', () => {
    const grant = (role: string) => ({ config: { access: 'public', grants: { select: [role] } } });
    const { yaml, products, notes } = imported(
      chain(
        {},
        {
          stg: { config: { grants: { select: 'x' } } },
          orders: grant('all'),
          costs: grant('all'),
          revenue: grant('board'),
        },
      ),
    );
    expect(products[0].ports).toEqual([
      { port: 'sa_shop', tables: ['costs', 'orders'] },
      { port: 'sa_shop_board', tables: ['revenue'] },
    ]);
    expect(yaml('data-products/sa_shop/outputs/sa_shop_board/port.yaml').access.readers).toEqual(['board']);
    expect(notes).toContainEqual(expect.stringMatching(/lost their grants.*: stg$/));
  });

  test('models with one alias in two schemas are told apart', () => {
    const aliased = (model: string, schema: string) => `{{ config(alias='t', schema='${schema}') }}\n${from(model)}`;
    const files = { 'models/staging/stg.sql': aliased('raw', 'a'), 'models/orders/orders.sql': aliased('stg', 'b') };
    const { repo } = imported(chain(files, { stg: { config: { alias: 't' } }, orders: { config: { alias: 't' } } }));
    expect(repo.read('data-products/sa_shop/models/staging/stg.sql')).toBe(from('raw'));
  });
});

describe('PII', () => {
  const people = (used: string, warehouse: string) => {
    const files = {
      'models/staging/stg.sql': "select 1 as id, 'a' as email",
      'models/staging/stg.yml': 'models: [{ name: stg, columns: [{ name: email, config: { meta: { pii: true } } }] }]',
      'models/orders/orders.sql': from('stg', 'id, lower(email) as contact'),
      'models/finance/costs.sql': from('orders', `${used} as id`),
    };
    const project = chain(files, {
      stg: { columns: { id: 'int', email: 'text' } },
      orders: { columns: { id: 'int', contact: 'text' } },
    });
    return imported(project, SPLIT, new TestRepo().append('datapatchbay.yaml', `warehouse: ${warehouse}\n`));
  };

  test('a mark follows the column, and a product that uses it becomes a PII reader', () => {
    const { repo, yaml, notes } = people('contact', 'postgres');
    expect(yaml(`${FINANCE}/outputs/agg_finance/revenue.yaml`).columns[0].pii).toBe(true);
    expect(yaml(`${ORDERS}/outputs/sa_orders/port.yaml`).access.pii_readers).toEqual([{ product: 'agg_finance' }]);
    expect(notes).toContain('agg_finance is a PII reader of sa_orders, because it uses orders.contact');
    expect(faults(repo)).toEqual([]);
  });

  test('a product that does not use it stays a plain reader', () => {
    expect(people('id', 'postgres').yaml(`${ORDERS}/outputs/sa_orders/port.yaml`).access.pii_readers).toBeUndefined();
  });

  test('on DuckDB, where every port hides it, the changed result is listed', () => {
    expect(people('contact', 'duckdb').repo.read('TODO.md')).toMatch(/NULL.*costs uses sa_orders.orders.contact/s);
  });
});

test.each([
  [() => dbtProject(CHAIN), {}, /old\/target\/manifest.json is missing; in ..\/old, run .*dbt docs generate/],
  [
    () => chain().remove('target/catalog.json'),
    {},
    /catalog.json, which gives the types, is missing; .*dbt docs generate/,
  ],
  [() => chain().write('target/manifest.json', '{"nod'), {}, /manifest.json cannot be used .*dbt parse/],
  [
    () => chain().append('models/staging/stg.sql', 'limit 1'),
    {},
    /stale.*models\/staging\/stg.sql; .*dbt docs generate/,
  ],
  [() => chain().write('models/added.sql', 'select 1'), {}, /stale.*added/],
  [() => chain().remove('models/finance/revenue.sql'), {}, /stale.*revenue.sql/],
  [chain, { product: ['a=path:models/financ'] }, /selects no model; did you mean 'models\/finance'/],
  [chain, { product: ['a=config:x'] }, /'config:x' is not understood; use path:/],
  [chain, { product: ['a='] }, /not understood/],
  [chain, { product: ['a', 'b'] }, /only one product can take what is left/],
  [chain, { product: ['a=stg', 'a=costs'] }, /named twice/],
  [chain, { product: ['a=raw+', 'b=costs'] }, /no model is left for the product 'b'/],
  [
    chain,
    { product: ['a=stg costs', 'b'] },
    /circle.*costs \(a\) reads orders \(b\).*give these models to one product/s,
  ],
  [chain, { kind: ['shpo=aggregate'] }, /did you mean 'shop'/],
  [chain, { owner: undefined }, /missing --owner/],
])('refusal %#', (project, options, message) => {
  expect(() => imported(project(), options)).toThrow(message);
});

test.each([
  [
    { 'models/finance/x.sql': "select id from {{ ref('crm', 'people') }}" },
    {},
    /another dbt project.*x reads crm.people/s,
  ],
  [{ 'models/finance/x.sql': 'select id from "main".orders' }, {}, /names a table directly.*x reads main.orders/s],
  [
    { 'models/finance/x.sql': "select id from {{ ref('s' ~ 'tg') }}" },
    { x: { reads: ['stg'] } },
    /computed.*x: source\('sa_orders', 'stg'\)/s,
  ],
  [{ 'models/finance/x.sql': 'select 1 + 1 as id' }, { x: { columns: {} } }, /types of their columns.*: x/],
  [{ 'macros/r.sql': '{% macro ref(name) %}{% endmacro %}' }, {}, /override dbt's own.*: ref/],
  [{ 'packages.yml': 'packages: [{ package: a/b, version: 1.0.0 }]' }, {}, /dbt deps.*a\/b/],
  [{ 'dbt_project.yml': 'name: shop\non-run-end: select 1\n' }, {}, /hooks.*on-run-end/],
  [{ 'models/old.md': Buffer.from('café', 'latin1') }, {}, /not UTF-8.*old.md/],
  [{}, { stg: { config: { materialized: 'incremental' } } }, /copy the rows.*migration\/shop\/history.sql/],
  [{}, { revenue: { columns: { id: 'int', 'Order ID': 'int' } } }, /'Order ID' is not snake_case/],
])('TODO.md names what needs a hand: %j', (files, resolved, point) => {
  expect(imported(chain(files, resolved), SPLIT).repo.read('TODO.md')).toMatch(point);
});

test('files with a byte-order mark and CRLF give the same products, and keep their line ends', () => {
  const saved = Object.entries({ 'dbt_project.yml': 'name: shop\n', ...CHAIN }).map(([file, text]) => [
    file,
    `\ufeff${text.replaceAll('\n', '\r\n')}`,
  ]);
  const project = new TestRepo({ ...chain().files, ...Object.fromEntries(saved) });
  const { repo, products } = imported(project, SPLIT);
  expect(products).toEqual(imported(chain(), SPLIT).products);
  expect(repo.read(`${FINANCE}/models/finance/costs.sql`)).toMatch(/source\('sa_orders', 'orders'\) }}\r\n$/);
});

test('a second project keeps its own settings and macros, and renames only what clashes', () => {
  const withMacro = (name: string, factor: number, files: object) =>
    parsed(
      new TestRepo({
        'dbt_project.yml': `name: ${name}\n${name === 'shop' ? 'models: { shop: { +materialized: table } }' : ''}`,
        'macros/m.sql': `{% macro scaled(x) %}{{ x }} * ${factor}{% endmacro %}\n{% macro same() %}1{% endmacro %}\n`,
        ...files,
      }),
    );
  const { repo } = imported(withMacro('shop', 2, CHAIN));
  const outlet = withMacro('outlet', 3, {
    'models/stg.sql': 'select {{ outlet.scaled(same()) }} as id',
    'models/sales.sql': from('stg'),
  });
  const { yaml } = imported(outlet, {}, repo);
  expect(repo.read('data-products/sa_outlet/models/outlet/outlet_stg.sql')).toBe(
    'select {{ shop.outlet_scaled(same()) }} as id',
  );
  expect(repo.read('data-products/sa_outlet/models/outlet/sales.sql')).toBe(from('outlet_stg'));
  expect(repo.read('macros/outlet/m.sql')).toBe('{% macro outlet_scaled(x) %}{{ x }} * 3{% endmacro %}\n');
  expect(yaml('dbt_project.yml').models.shop).toEqual({
    '+materialized': 'table',
    outlet: { '+materialized': 'view' },
  });
  expect(faults(repo)).toEqual([]);
});

test.each([
  ["select id from {{ source('till', 'old') }}", ['old']],
  ["select id from {{ source('till', 'new' if exists('new') else 'old') }}", ['old', 'new']],
  [
    "select id from {% if execute %}{{ source('till', 'new') }}{% else %}{{ source('till', 'old') }}{% endif %}",
    ['old', 'new'],
  ],
])('the product of `%s` may read the tables %j', (sql, tables) => {
  const names = ['till.old', 'till.new', 'till.absent', 'bank.other'];
  const sources = names.map((both) => {
    const [source_name, name] = both.split('.');
    return [
      `source.shop.${both}`,
      { unique_id: `source.shop.${both}`, resource_type: 'source', source_name, name, schema: source_name },
    ];
  });
  const project = parsed(dbtProject({ 'models/sales.sql': sql }), {}, { sources: Object.fromEntries(sources) });
  const [manifest, catalog] = ['manifest', 'catalog'].map((file) => JSON.parse(project.read(`target/${file}.json`)));
  manifest.nodes['model.shop.sales'].depends_on.nodes = ['source.shop.till.old'];
  const built = sources.filter(([id]) => !id.endsWith('absent')).map(([id]) => [id, catalog.nodes['model.shop.sales']]);
  project.write('target/manifest.json', JSON.stringify(manifest));
  project.write('target/catalog.json', JSON.stringify({ ...catalog, sources: Object.fromEntries(built) }));
  const grants = imported(project).repo.read('migration/shop/grants.sql');
  expect([...grants.matchAll(/grant select on "\w+"\."(\w+)"/g)].map(([, table]) => table)).toEqual(tables);
});

test('a model that has changed since the catalog was written is listed', () => {
  const { repo } = imported(parsed(dbtProject({ 'models/sales.sql': 'select 1 as id, 2 as added' })));
  expect(faults(repo)).toEqual([expect.stringContaining('sql-contract-columns')]);
  expect(repo.read('TODO.md')).toMatch(/reports these problems:.*adds 'added'.*sql-contract-columns/s);
});

test('a test keeps what dbt_project.yml set for its folder', () => {
  const { yaml } = imported(
    chain({
      'dbt_project.yml': `name: shop
data_tests: { shop: { +limit: 5, +tags: all, staging: { +severity: warn, +store_failures: true, +tags: [early] } } }
unit_tests: { shop: { staging: { +enabled: false } } }`,
      'models/staging/stg.yml': `models:
  - name: stg
    columns: [{ name: id, tests: [unique, { not_null: { severity: error, tags: own } }, { test_name: odd }] }]
unit_tests: [{ name: one, model: stg }]`,
      'models/finance/costs.yml': 'models: [{ name: costs, columns: [{ name: id, tests: [unique] }] }]',
    }),
    SPLIT,
  );
  const config = { severity: 'warn', store_failures: true, tags: ['all', 'early'] };
  const { models, unit_tests } = yaml(`${ORDERS}/models/staging/stg.yml`);
  expect(models[0].columns[0].tests).toEqual([
    { unique: { config } },
    { not_null: { severity: 'error', tags: ['all', 'early', 'own'], config: { store_failures: true } } },
    { test_name: 'odd', config },
  ]);
  expect(unit_tests[0].config).toEqual({ enabled: false });
  expect(yaml(`${FINANCE}/models/finance/costs.yml`).models[0].columns[0].tests).toEqual(['unique']);
});

test("a project at the repo's own root keeps its files, and dbt reads the products' copies", () => {
  const repo = chain({ 'macros/m.sql': '{% macro one() %}1{% endmacro %}' });
  author(repo, init, { dbt: true });
  const { updated, changes } = author(
    repo,
    importProject,
    { ...SPLIT, owner: 'Data team' },
    '/platform',
    memoryTree({ ...repo.files }),
  );
  expect([updated, changes.removeHandWritten]).toEqual([['dbt_project.yml', 'macros/datapatchbay.sql'], []]);
  expect(repo.read('dbt_project.yml')).not.toMatch(/- (models|seeds)$/m);
  expect(repo.read('TODO.md')).toMatch(/Delete them.*: models, seeds/);
  expect(faults(repo.remove('target'))).toEqual([]);
});
