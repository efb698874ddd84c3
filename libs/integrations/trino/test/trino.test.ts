import { readFileSync, writeFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { rolesRequest } from '#core';
import { dpb, exampleRepo, LIBRARY, libraryRepo, scratchDir } from '#core/testing';
import { relateTypes } from '../../../changes/src/types/relate.js';
import { roles } from '../src/roles.js';
import { types } from '../src/types.js';

const onTrino = () => libraryRepo().append(LIBRARY.root, 'warehouse: trino\n');
const messages = (repo) => repo.problems().map(({ message }) => message);
const rulesOf = (repo, own?: string) =>
  JSON.parse(
    roles(rolesRequest(repo.open(), 'platform', { catalog: 'lake', merge: own && { file: 'own.json', text: own } })),
  );

describe('validate', () => {
  const typed = (type: string) => messages(onTrino().replace(LIBRARY.loans, 'varchar(10)', type));

  test.each(['text', 'SMALLINT', 'numeric(12, 2)', 'timestamp(3) with time zone', 'varchar(3)[]', 'row(a integer)'])(
    'accepts %s',
    (type) => expect(typed(type)).toEqual([]),
  );

  test.each([
    ['jsonb', "Iceberg has no type 'jsonb'"],
    ['json[]', 'Iceberg has no type'],
    ['time with time zone', 'Iceberg has no type'],
    ['timestamp(9)', 'would round'],
    ['numeric', 'no digits after the point'],
    ['decimal(50, 2)', 'keeps 38 digits'],
  ])('refuses %s', (type, reason) => expect(typed(type)).toEqual([expect.stringContaining(reason)]));

  test('refuses two columns whose names differ only in case', () => {
    const repo = onTrino()
      .append(LIBRARY.root, 'rules: { snake-case: off }\n')
      .replace(LIBRARY.loans, 'name: state', 'name: Phone');
    expect(messages(repo)).toEqual([expect.stringContaining("'Phone'")]);
  });
});

test.each([
  ['text', 'varchar(5)', 'same'],
  ['smallint', 'int', 'same'],
  ['timestamp(0)', 'timestamp', 'same'],
  ['real', 'double', 'wider'],
  ['tinyint', 'bigint', 'wider'],
  ['timestamp', 'timestamptz', 'other'],
])('from %s to %s is %s', (before, after, relation) => expect(relateTypes(before, after, types)).toBe(relation));

describe('dpb roles', () => {
  test("keeps the user's rules after its own, and what a missing section allowed", () => {
    const own = { catalogs: [{ allow: 'read-only' }], tables: [{ group: 'audit', privileges: ['SELECT'] }] };
    const merged = rulesOf(onTrino(), JSON.stringify(own));
    expect(merged.catalogs).toEqual(own.catalogs);
    expect(merged.tables).toEqual([...rulesOf(onTrino()).tables.slice(0, -1), ...own.tables]);
    expect(merged.schemas.at(-1)).toEqual({ owner: true });
    expect(merged.impersonation).toHaveLength(1);
  });

  test('lets the platform become another probe user once the readers change', () => {
    const probes = (repo) => rulesOf(repo).impersonation[0].new_user.match(/dpb_rules_\w+/g);
    const [before, after] = [probes(onTrino()), probes(onTrino().replace(LIBRARY.loansPort, '    - librarians\n', ''))];
    expect(after.filter((user) => !before.includes(user))).toEqual([
      expect.stringMatching(/^dpb_rules_sa_loans_[\da-f]{12}$/),
    ]);
  });

  test.each([
    ['{"tables": [', 'own.json is not JSON'],
    ['{"tables": {}}', 'no rules file'],
    ['{"impersonation": [{"new_user": "dpb_rules_sa_loans_0"}]}', 'your own rules alone'],
  ])('refuses to merge %s', (own, reason) => expect(() => rulesOf(onTrino(), own)).toThrow(reason));

  test('needs a catalog, and merges a file that Windows saved', () => {
    const dir = onTrino().toDisk();
    expect(dpb(dir, ['roles'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--catalog') });
    writeFileSync(`${dir}/own.json`, '\uFEFF{\r\n"queries": []\r\n}\r\n');
    const { stdout } = dpb(dir, ['roles', '--platform', 'platform', '--catalog', 'lake', '--merge', 'own.json']);
    expect(JSON.parse(stdout)).toEqual(rulesOf(onTrino(), '{"queries": []}'));
  });
});

test('dpb init writes a repo whose dbt profile leads to Trino', () => {
  const dir = scratchDir();
  expect(dpb(dir, ['init', '--warehouse', 'trino', '--dbt']).status).toBe(0);
  expect(dpb(dir, ['validate']).status).toBe(0);
  expect(readFileSync(`${dir}/profiles.yml`, 'utf8')).toMatch(/target: .* else 'trino'\)/);
});

test.each([
  ['warehouse: trino', ['varchar', 'decimal(12, 2)']],
  ['environments: { lake: { warehouse: trino } }', [/.varchar. if target.type == .trino. else .text./]],
])("dbt's contract gets Trino's names of types with %s", (setting, spellings) => {
  const repo = exampleRepo().append('datapatchbay.yaml', `${setting}\n`).generate();
  const [{ columns }] = load(
    repo.read('data-products/agg_jaffle_sales/models/agg_jaffle_sales__customer_sales.yml'),
  ).models;
  for (const spelling of spellings) expect(columns.map(({ data_type }) => data_type).join()).toMatch(spelling);
});

test.each([
  ['warehouse: postgres', 'integer', { values: ['1'] }],
  ['warehouse: trino', 'text', { values: ['1'] }],
  ['warehouse: trino', 'int4', { values: ["CAST('1' AS integer)"], quote: false }],
])('with %s, dbt compares a column of %s with %j', (setting, type, given) => {
  const column = `columns:\n  - { name: grade, type: ${type}, rules: [{ rule: accepted_values, values: [1] }] }\n`;
  const repo = exampleRepo()
    .append('datapatchbay.yaml', `${setting}\n`)
    .replace('data-products/agg_jaffle_sales/outputs/agg_jaffle_sales/daily_sales.yaml', 'columns:\n', column)
    .generate();
  const [{ columns }] = load(
    repo.read('data-products/agg_jaffle_sales/models/agg_jaffle_sales__daily_sales.yml'),
  ).models;
  expect(columns[0].data_tests[0].accepted_values.arguments).toEqual(given);
});
