import { describe, expect, test } from 'vitest';
import { editManifest, FILES, parsed, source } from '../support/repo.js';
import { LOANS, relationOf, rulesOf, withHelper, withMacro, withModel } from './support.js';

const PLAIN = `select state as label from ${LOANS}`;
const PRIVATE_VALUE = '(select max(id) from sa_loans_private.scans)';
const ON_PROD = (prod: string, other: string) => `{{ '${prod}' if target.name == 'prod' else '${other}' }}`;

describe("a snapshot's added column", () => {
  function showing(column: string, { own = '', ...fields }) {
    const repo = withModel(`select ${column} as label from {{ ref('history') }}`);
    const snapshot = `{% snapshot history %}{{ config(${own}) }}select * from ${LOANS}{% endsnapshot %}`;
    parsed(repo, `${FILES.usageDir}/snapshots/history.sql`, snapshot, [], { resource_type: 'snapshot', ...fields });
    return rulesOf(repo).filter((rule) => rule.startsWith('pii'));
  }
  const renamed = { dbt_scd_id: 'Version', dbt_valid_from: null };
  const byLoan = { unique_key: 'loan_id' };

  test.each([
    ['dbt_scd_id', { config: { unique_key: ['loan_id', 'lower(phone)'] } }],
    ['version', { config: { unique_key: 'phone', snapshot_meta_column_names: renamed } }],
    ['since', { own: "unique_key='id', updated_at='phone', snapshot_meta_column_names={'dbt_valid_from': 'since'}" }],
    ['dbt_valid_to', { config: { ...byLoan, dbt_valid_to_current: 'phone::date' } }],
    ['dbt_scd_id', { config: byLoan, unrendered_config: { unique_key: ON_PROD('phone', 'loan_id') } }],
    ['dbt_scd_id', { config: byLoan, unrendered_config: { unique_key: ["{{ env_var('KEY', 'loan_id') }}"] } }],
    ['dbt_scd_id', { config: byLoan, own: "unique_key='phone' if target.name == 'prod' else 'loan_id'" }],
    ['dbt_scd_id', { config: { unique_key: 'phone' }, own: "unique_key='loan_id' if execute else 'phone'" }],
  ])('%s carries PII with %j', (column, fields) => expect(showing(column, fields)).toEqual(['pii-leak']));

  test.each([
    ['version', { config: { ...byLoan, snapshot_meta_column_names: renamed } }],
    ['dbt_valid_from', { config: { unique_key: 'phone', updated_at: 'lent_at' } }],
    ['dbt_is_deleted', { config: { unique_key: 'phone', hard_deletes: 'new_record' } }],
  ])('%s carries none with %j', (column, fields) => expect(showing(column, fields)).toEqual([]));

  test.each([
    ['dropped_long_ago', { config: byLoan }],
    ['dbt_scd_id', { config: { ...byLoan, strategy: 'fuzzy' } }],
    ['dbt_valid_from', { config: { ...byLoan, updated_at: '(select max(due) from sa_loans.loans)' } }],
  ])('%s is unknown with %j', (column, fields) => expect(showing(column, fields)).toEqual(['pii-unverified']));
});

describe('an incremental model', () => {
  const incremental = (config = {}, fields = {}) =>
    withModel(PLAIN, { fields: { config: { materialized: 'incremental', ...config }, ...fields } });

  test.each([
    [{ merge_update_set_expressions: {}, merge_update_columns: ['label'] }, []],
    [{ merge_update_condition: 'DBT_INTERNAL_SOURCE.label > DBT_INTERNAL_DEST.label' }, []],
    [{ merge_update_set_expressions: { label: 'DBT_INTERNAL_SOURCE.phone' } }, ['pii-unverified']],
    [{ merge_clauses: { when_matched: [{ action: 'update', mode: 'by_position' }] } }, ['pii-unverified']],
    [{ merge_update_set_expressions: { label: PRIVATE_VALUE } }, ['pii-unverified', 'sql-private-read']],
    [{ merge_insert_condition: `1 < ${PRIVATE_VALUE}` }, ['sql-private-read']],
    [{ predicates: [`1 < ${PRIVATE_VALUE}`] }, ['sql-private-read']],
  ])('with %j gives %j, from YAML and from config()', (config, rules) => {
    expect(rulesOf(incremental(config))).toEqual(rules);
    const own = `{{ config(materialized='incremental', **${JSON.stringify(config)}) }}${PLAIN}`;
    expect(rulesOf(withModel(own))).toEqual(rules);
  });

  test.each([
    [ON_PROD('mine', 'append'), ['pii-unverified']],
    [ON_PROD('merge', 'append'), []],
    ["{{ env_var('STRATEGY', 'append') }}", []],
  ])('whose strategy is %s gives %j', (incremental_strategy, rules) => {
    const repo = incremental({ incremental_strategy: 'append' }, { unrendered_config: { incremental_strategy } });
    expect(rulesOf(repo)).toEqual(rules);
  });

  test.each([
    ['get_incremental_append_sql', false],
    ['default__get_merge_sql', false],
    ['default__create_table_as', false],
    ['create_view_as', true],
    ['apply_grants', true],
  ])("beside the project's own %s is resolved: %s", (macro, resolved) => {
    expect(relationOf(withMacro(incremental(), `${macro}()`, ''))).toMatchObject({ resolved });
  });
});

describe("a source's external_location", () => {
  function readingFrom(fields: object) {
    const repo = withModel("select handle as label from {{ source('lake', 'loans') }}");
    const id = source(repo, 'lake', 'loans');
    return rulesOf(editManifest(repo, ({ sources }) => Object.assign(sources[id], fields)));
  }

  test.each([
    ['s3://lake/{name}.parquet', []],
    ["read_csv('lake/{name}.csv', header = true)", []],
    ["(select * from read_parquet('lake/*') where year > 2020)", []],
    ['(select phone as handle from sa_loans.{name})', ['pii-unverified']],
    ["query_table('sa_loans.loans')", ['pii-unverified']],
    ['(from sa_loans_private.{identifier})', ['pii-unverified', 'sql-private-read']],
  ])('%s gives %j', (external_location, rules) => {
    for (const place of ['meta', 'config']) expect(readingFrom({ [place]: { external_location } })).toEqual(rules);
  });
});

test("a typed name in the product's own schema is unknown unless something builds it", () => {
  const typing = (name: string) =>
    withHelper(withModel(`select label from agg_usage_private.${name}`), 'staged_v1', PLAIN);
  expect(rulesOf(typing('staged_v1'))).toEqual([]);
  expect(rulesOf(typing('staged'))).toEqual(['pii-unverified']);
});

test('a header that only another target gives is read', () => {
  const unrendered_config = { sql_header: ON_PROD('create macro f() as 1;', 'set threads = 2;') };
  const fields = { config: { sql_header: 'set threads = 2;' } };
  expect(rulesOf(withModel(PLAIN, { fields }))).toEqual([]);
  expect(rulesOf(withModel(PLAIN, { fields: { ...fields, unrendered_config } }))).toEqual(['pii-unverified']);
});

test('the default of an environment variable is held against the boundary', () => {
  const inSchema = (schema: string) => withModel(`select id as label from {{ env_var('SCHEMA', '${schema}') }}.scans`);
  expect(rulesOf(inSchema('raw'))).toEqual(['pii-unverified']);
  expect(rulesOf(inSchema('sa_loans_private'))).toEqual(['pii-unverified', 'sql-private-read']);
});

test('SQL that cannot be parsed says so, and not that a word in it is a table', () => {
  const { reason } = relationOf(withModel(`pivot ${LOANS} on state using max(phone)`));
  expect(reason).toMatch(/^the SQL/);
});

test.each([
  'post_hook=after_commit("analyze {{ this }}")',
  "pre_hook=[before_begin('load json'), 'pragma threads=2']",
  "materialized=env_var('KIND', 'table')",
])('config(%s) leaves a model resolved', (own) => {
  const repo = withModel(`{{ config(${own}) }}${PLAIN}`, { fields: { config: { materialized: 'table' } } });
  expect(rulesOf(repo)).toEqual([]);
});

test('a hook that may write does so inside after_commit too', () => {
  const own = `{{ config(post_hook=after_commit('update {{ this }} set label = 1')) }}`;
  expect(rulesOf(withModel(own + PLAIN))).toEqual(['pii-unverified']);
});

test.each([
  ['vars: { shown: phone }\n', ['pii-leak']],
  ['vars:\n  library: { shown: phone }\n', ['pii-leak']],
  ['# No vars yet\n', []],
  ['vars: { shown: phone\n', ['pii-unverified']],
])('with %j in vars.yml, the problems are %j', (text, rules) => {
  const repo = withModel(`select {{ var('shown', 'state') }} as label from ${LOANS}`);
  expect(rulesOf(repo.write('vars.yml', text))).toEqual(rules);
});

test('a macro in a .sql.jinja file is read where the project allows such files', () => {
  const repo = withModel(`select {{ shown() }} as label from ${LOANS}`);
  repo.write('macros/shown.sql.jinja', '{% macro shown() %}phone{% endmacro %}');
  expect(rulesOf(repo)).toEqual(['pii-unverified']);
  expect(rulesOf(repo.append(FILES.project, 'flags: { allow_jinja_file_extensions: true }\n'))).toEqual(['pii-leak']);
});

test('a snapshot in YAML whose relation has changed makes the manifest stale', () => {
  const [repo, file] = [withModel(PLAIN), `${FILES.usageDir}/snapshots/history.yml`];
  const yaml = (table: string) => `snapshots:\n  - name: history\n    relation: source('sa_loans', '${table}')\n`;
  parsed(repo, file, yaml('loans'), [], { resource_type: 'snapshot', raw_code: `select * from ${LOANS}` });
  expect(rulesOf(repo)).not.toContain('dbt-manifest-stale');
  expect(rulesOf(repo.write(file, yaml('holds')))).toContain('dbt-manifest-stale');
});

test('a setting that holds one long list many times over becomes unknown, and stops nothing', () => {
  const own = '{% set many = [range(50000) | list] * 50000 %}{{ config(unique_key=many) }}';
  expect(relationOf(withModel(own + PLAIN)).reason).toContain('million steps');
});
