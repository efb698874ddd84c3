import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { committedChanges } from '#core';
import { addProduct, dbtRepo, FILES, tableFile, twoProducts } from './support/repo.js';

const GENERATED = [FILES.group, FILES.sources, FILES.properties, FILES.keyTest];
const HAND_WRITTEN = `${FILES.usageDir}/models/schema.yml`;
const PYTHON_TABLE = tableFile('extra', 'build: { executor: python, entrypoint: "src/count.py:build" }\n');
const BROKEN = '\n  : [';

const modelOf = (repo) => parse(repo.generate().read(FILES.properties), { version: '1.1' }).models[0];
const withLoansRules = (rules: string) => dbtRepo().replace(FILES.visits, 'bigint\n', `bigint\n    rules: ${rules}\n`);

describe('properties', () => {
  test('enforce the contract in the private schema', () => {
    expect(
      modelOf(dbtRepo().replace(FILES.visits, 'bigint\n', 'bigint\n    pii: true\n    meta: { unit: books }\n')),
    ).toEqual({
      name: 'agg_usage__visits',
      config: {
        materialized: 'table',
        on_schema_change: 'append_new_columns',
        contract: { enforced: true },
        alias: 'visits',
        schema: 'agg_usage_private',
        group: 'agg_usage',
      },
      columns: [
        { name: 'week', data_type: 'date', quote: true },
        { name: 'loans', data_type: 'bigint', quote: true, config: { meta: { unit: 'books', pii: true } } },
      ],
    });
  });

  test('hold no test for a rule that is off, and one for a rule given twice', () => {
    const repo = withLoansRules('[{ rule: unique, severity: none }, not_null, { rule: not_null, severity: warning }]');
    expect(modelOf(repo).columns[1].data_tests).toEqual([{ not_null: { config: { severity: 'error' } } }]);
  });

  test('keep the exact value of a number', () => {
    const repo = withLoansRules('[{ rule: accepted_values, values: [12345678901234567891, 1.10, 01067, true] }]');
    const [{ accepted_values }] = modelOf(repo).columns[1].data_tests;
    expect(accepted_values.arguments.values).toEqual(['12345678901234567891', '1.10', '01067', 'true']);
  });

  test.each([
    ['a list', '[{ name: loans, tests: [positive] }]'],
    ['a map', '{ loans: { data_tests: [positive] } }'],
  ])('take build.dbt, with columns as %s', (_form, columns) => {
    const build = `build:\n  dbt:\n    config: { materialized: incremental, tags: ["{{ var('t') }}"] }\n    columns: ${columns}\n`;
    const model = modelOf(withLoansRules('[not_null]').append(FILES.visits, build));
    expect(model.config).toMatchObject({ materialized: 'incremental', alias: 'visits', tags: ["{{ var('t') }}"] });
    expect(model.columns).toMatchObject([
      { name: 'week' },
      { name: 'loans', data_tests: [{ not_null: {} }, 'positive'] },
    ]);
  });
});

test('repeated table rules are numbered, and wait for the tables that they name', () => {
  const repo = dbtRepo()
    .write(`${FILES.usageDir}/outputs/agg_usage/shelves.yaml`, tableFile('shelves'))
    .write(`${FILES.usageDir}/models/agg_usage__shelves.sql`, 'select 1 as id')
    .append(
      FILES.visits,
      '  - { rule: sql, sql: select 1 }\n  - { rule: sql, sql: select * from agg_usage_private.shelves }\n',
    )
    .generate();
  const dependencies = (name: string) =>
    repo.read(FILES.keyTest.replace('primary_key', name)).match(/(?<=depends_on: \{\{ ref\(')\w+/g);
  expect(dependencies('sql')).toEqual(['agg_usage__visits']);
  expect(dependencies('sql_2')).toEqual(['agg_usage__shelves', 'agg_usage__visits']);
});

test('the Python tables of a mixed product are a source', () => {
  const repo = dbtRepo().write(`${FILES.usageDir}/outputs/agg_usage/extra.yaml`, PYTHON_TABLE).generate();
  expect(parse(repo.read(`${FILES.usageDir}/models/_private.yml`)).sources).toMatchObject([
    { name: 'agg_usage_private', schema: expect.stringContaining("'agg_usage_private'"), tables: [{ name: 'extra' }] },
  ]);
});

describe('dbt-file-stale', () => {
  test.each(GENERATED)('%s is missing', (file) => {
    const repo = dbtRepo().remove(file);
    expect(repo.found()).toEqual([`${file}:1 dbt-file-stale`]);
    expect(repo.generate().found()).toEqual([]);
  });

  test('points at the first line that differs', () => {
    const repo = dbtRepo().replace(FILES.visits, 'bigint', 'integer');
    expect(repo.found()).toEqual([`${repo.at(FILES.properties, 'bigint')} dbt-file-stale`]);
  });

  test('points at the last line of a file that was cut short', () => {
    const repo = dbtRepo().replace(FILES.group, '    owner:\n      name: Planning team\n', '');
    expect(repo.found()).toEqual([`${FILES.group}:4 dbt-file-stale`]);
  });

  test('passes a checkout with CRLF, even where a rule holds a CRLF of its own', () => {
    const repo = dbtRepo().append(FILES.visits, '  - { rule: sql, sql: "select 1\\r\\nwhere false" }\n').generate();
    for (const file of Object.keys(repo.files)) repo.write(file, repo.read(file).replaceAll('\n', '\r\n'));
    expect(repo.found()).toEqual([]);
  });

  test('says so where a hand-written file is in the way', () => {
    expect(dbtRepo().write(FILES.properties, 'models: [{ name: agg_usage__visits }]\n').problems()).toMatchObject([
      { rule: 'dbt-file-stale', message: expect.stringContaining('hand-written') },
    ]);
  });

  test("judges _sources.yml even while the reader's own table has an error", () => {
    const repo = dbtRepo().append(FILES.visits, 'colour: red\n').replace(FILES.loans, 'varchar(10)', 'text');
    expect(repo.problems().map(({ rule }) => rule)).toEqual(['dbt-file-stale', 'unknown-key']);
  });

  test.each([
    FILES.loans,
    FILES.loansPort,
    FILES.loansProduct,
    FILES.visits,
    FILES.usageInput,
    FILES.usagePort,
    FILES.usageProduct,
  ])('nothing is stale, orphaned or rewritten because %s is unreadable', (file) => {
    const { repo } = twoProducts({ readsLoans: true });
    expect(repo.append(file, BROKEN).problems()).toMatchObject([{ file, rule: 'yaml-syntax' }]);
    const { write, remove } = committedChanges(repo.open());
    expect([...write.filter(({ path, text }) => repo.files[path] !== text), ...remove]).toEqual([]);
  });

  test('nothing is stale or orphaned because an input is mistyped', () => {
    const { repo } = twoProducts({ readsLoans: true });
    repo.replace(FILES.usageInput, 'sa_loans', 'sa_loan');
    expect(repo.problems().map(({ rule }) => rule)).toEqual(['input-unknown', 'port-name']);
  });
});

describe('generated-orphan', () => {
  test("a port's source moves to its next reader", () => {
    const { repo, branch } = twoProducts({ readsLoans: true });
    expect(repo.files).not.toHaveProperty([branch.sources]);
    repo
      .replace(FILES.usageProduct, 'executor: dbt\n', '')
      .append(FILES.visits, 'build: { entrypoint: "src/count.py:build" }\n');
    expect(repo.found()).toEqual([
      ...GENERATED.map((file) => `${file}:1 generated-orphan`),
      `${branch.sources}:1 dbt-file-stale`,
      `${repo.at(FILES.project, 'model-paths')} dbt-paths`,
      `${repo.at(FILES.project, 'test-paths')} dbt-paths`,
      `${repo.at('macros/datapatchbay.sql', 'agg_usage')} dbt-file-stale`,
    ]);
    expect(repo.generate().found()).toEqual([]);
    expect(repo.files).toHaveProperty([FILES.model]);
  });

  test('a copy is an orphan, and a hand-written file never is', () => {
    const repo = dbtRepo();
    const [copy, own] = [`${FILES.usageDir}/tests/old/copy.sql`, `${FILES.usageDir}/tests/own.sql`];
    repo.write(copy, repo.read(FILES.keyTest)).write(own, '-- Written by us\nselect 1');
    expect(repo.found()).toEqual([`${copy}:1 generated-orphan`]);
    expect(committedChanges(repo.open()).remove).toEqual([copy]);
  });
});

describe('dbt-declared-twice', () => {
  test('a model, from any product', () => {
    const file = `${FILES.loansDir}/models/more/docs.yaml`;
    const repo = dbtRepo().write(
      file,
      'models:\n  - name: helper\n  - description: ours\n    name: agg_usage__visits\n',
    );
    expect(repo.problems()).toMatchObject([
      { rule: 'dbt-declared-twice', file, line: 4, message: expect.stringContaining(FILES.visits) },
    ]);
  });

  test("a port's table and a Python table, but not another table of those sources", () => {
    const repo = dbtRepo().write(`${FILES.usageDir}/outputs/agg_usage/extra.yaml`, PYTHON_TABLE).generate();
    const source = (name: string, table: string) =>
      `  - name: ${name}\n    tables:\n      - name: other\n      - name: ${table}\n`;
    repo.write(HAND_WRITTEN, `sources:\n${source('sa_loans', 'loans')}${source('agg_usage_private', 'extra')}`);
    expect(repo.found()).toEqual([5, 9].map((line) => `${HAND_WRITTEN}:${line} dbt-declared-twice`));
  });

  test.each(['', '[', 'models: 3', 'models: [3, null, {}]', 'sources: [{ name: sa_loans }]'])('passes %j', (text) => {
    expect(dbtRepo().write(HAND_WRITTEN, text).found()).toEqual([]);
  });
});

test('a mention of an unknown column does not hide that the sources are stale', () => {
  const repo = dbtRepo().replace(FILES.loans, 'name: lent_at', 'name: lent_on');
  expect(repo.found()).toEqual([
    `${repo.at(FILES.sources, 'lent_at')} dbt-file-stale`,
    `${FILES.model}:1 sql-unknown-column`,
    `${repo.at(FILES.loans, 'freshness_column')} unknown-column`,
  ]);
});

test('a table that its producer declares twice does not make the sources stale', () => {
  const copy = FILES.loans.replace('loans.yaml', 'more.yaml');
  const repo = dbtRepo();
  expect(repo.write(copy, repo.read(FILES.loans)).found()).toEqual([`${copy}:2 table-duplicate`]);
});

test("a reader's source tells what is deprecated", () => {
  const repo = dbtRepo().append(FILES.loans, 'deprecated: 2031-01-31\nreplaced_by: lendings\n').generate();
  const [{ description }] = parse(repo.read(FILES.sources)).sources[0].tables;
  expect(description).toMatch(/^Deprecated: .*2031-01-31\. Use lendings instead\./);
});

test('a dbt product that has models but no table yet stays in the project', () => {
  const repo = dbtRepo();
  const { dir } = addProduct(repo, 'branch');
  repo.remove(`${dir}/outputs`).replace(`${dir}/dataproduct.yaml`, 'outputs: [ca_branch]\n', '');
  repo.write(`${dir}/models/helper.sql`, 'select 1').generate();
  expect(repo.read(FILES.project)).toContain(`${dir}/models`);
  expect(repo.read('macros/datapatchbay.sql')).toContain('ca_branch_private');
});
