import { describe, expect, test } from 'vitest';
import { FILES, parsed } from '../support/repo.js';
import { LOANS, MODELS, relationOf, rulesOf, withHelper, withMacro, withModel } from './support.js';

const labelled = (expression: string) => `select ${expression} as label from ${LOANS} as l`;
const either = (condition: string) => labelled(`{% if ${condition} %}phone{% else %}state{% endif %}`);

describe('pii-leak', () => {
  test('shows the path, at the line of the column, and stops generate', () => {
    const repo = withModel("select\n  handle as label\nfrom {{ ref('staged') }}");
    withMacro(
      withHelper(repo, 'staged', `select {{ tidy('phone') }} as handle from ${LOANS}`),
      'tidy(x)',
      'lower({{ x }})',
    );
    expect(repo.found()).toEqual([`${FILES.model}:2 pii-leak`]);
    expect(() => repo.generate()).toThrow(
      'sa_loans.loans.phone -> agg_usage_private.staged.handle -> agg_usage_private.visits.label',
    );
  });

  test.each([
    labelled('md5(phone)'),
    labelled('min(phone)'),
    labelled("case when phone like '+44%' then 'uk' end"),
    labelled('to_json(l)::text'),
    `${labelled('state')} union all ${labelled('phone')}`,
    'select phone as label from sa_loans.loans',
    either('is_incremental()'),
    either("target.name == 'prod'"),
    either("target.name not in ['dev', 'ci']"),
    either("env_var('WIDE', '') | length > 3"),
    either("var('wide', false)"),
    either("var('wide', none) is not none"),
    either("var('level', 1) | int > 2"),
    either("var('wide', 'no') | lower == 'yes'"),
    either("var('wanted', []) | length"),
    either("'phone' in var('wanted', [])"),
    either("var('wide', false) | as_bool"),
    either('flags.FULL_REFRESH'),
    either('run_started_at.hour > 20'),
    either('modules.datetime.date.today().day == 1'),
    either("this.schema == 'other'"),
    either("adapter.get_relation('d', 's', 't') is none"),
    labelled("{{ {'prod': 'phone'}.get(target.name, 'state') }}"),
    labelled("{{ 'phone' if target.name == 'prod' and is_incremental() else 'state' }}"),
    labelled(
      `{% for c in adapter.get_columns_in_relation(source('sa_loans', 'loans')) %}{{ c.name }} || {% endfor %}''`,
    ),
    `{{ config(enabled=target.name == 'prod') }}${labelled('phone')}`,
  ])('%s', (sql) => expect(rulesOf(withModel(sql))).toEqual(['pii-leak']));

  test.each([
    labelled('count(distinct phone)::text'),
    `${labelled('state')} where phone is not null`,
    `${labelled('l.state')} join ${LOANS} as other using (phone)`,
    `with all_loans as (select * from ${LOANS}) select state as label from all_loans`,
    either('false'),
    either("target.type == 'snowflake'"),
    labelled("{{ var('shown', 'state') }}"),
    `{{ config(post_hook='create index on {{ this }} (label)') }}${labelled('state')}`,
  ])('not by %s', (sql) => expect(rulesOf(withModel(sql))).toEqual([]));

  test('a var of the project decides its branch', () => {
    const withVar = (value: boolean) =>
      withModel(either("var('wide')")).append(FILES.project, `vars: { wide: ${value} }\n`);
    expect([rulesOf(withVar(false)), rulesOf(withVar(true))]).toEqual([[], ['pii-leak']]);
  });

  test.each([true, false])('pii: %s settles it', (pii) => {
    const repo = withModel(labelled('phone')).replace(FILES.visits, 'type: text', `type: text, pii: ${pii}`);
    expect(rulesOf(repo.generate())).toEqual([]);
  });

  test('through a snapshot, and through a model outside the products', () => {
    const snapshot = `{% snapshot history %}{{ config(unique_key='loan_id') }}select * from ${LOANS}{% endsnapshot %}`;
    const repo = withModel("select phone as label from {{ ref('history') }}");
    parsed(repo, `${FILES.usageDir}/snapshots/history.sql`, snapshot, [], { resource_type: 'snapshot' });
    expect(rulesOf(repo)).toContain('pii-leak');
    const outside = withModel("select handle as label from {{ ref('legacy') }}", { seesPii: false });
    parsed(outside, 'models/legacy.sql', `select phone as handle from ${LOANS}`, [], { schema: 'main' });
    expect(rulesOf(outside)).toEqual(['pii-leak']);
  });

  test("from a marked column of the model's own table, in an earlier run", () => {
    const sql = `{% if is_incremental() %}select secret as label, secret from {{ this }}
      {% else %}select state as label, phone as secret from ${LOANS}{% endif %}`;
    const repo = withModel(sql).append(FILES.visits, '  - { name: secret, type: text, pii: true }\n');
    expect(rulesOf(repo)).toContain('pii-leak');
  });

  test('through the earlier rows of an incremental helper', () => {
    const sql = `{% if is_incremental() %}select b as a, b from {{ this }}
      {% else %}select state as a, phone as b from ${LOANS}{% endif %}`;
    const repo = withHelper(withModel("select a as label from {{ ref('moving') }}"), 'moving', sql);
    expect(rulesOf(repo)).toEqual(['pii-leak']);
  });
});

describe('pii-unverified', () => {
  const ASKS = `{% set name = run_query('select 1').columns[0][0] if execute else 'state' %}`;

  test.each([
    [ASKS + labelled('{{ name }}'), 'run_query'],
    [labelled("{{ env_var('SHOWN', 'state') }}"), 'the environment variable SHOWN'],
    [labelled("{{ var('shown') }}"), 'the var shown'],
    [labelled('lookup(loan_id)'), 'lookup'],
    [labelled("query_to_xml('select 1', true, true, '')::text"), 'query_to_xml'],
    [labelled('{{ missing_macro() }}'), 'missing_macro'],
    [`{{ config(post_hook="update {{ this }} set label = 'x'") }}${labelled('state')}`, 'hook'],
    [`{{ config(materialized='audited') }}${labelled('state')}`, 'materialization audited'],
    ["select state as label from {{ var('loans') }}", 'the var loans'],
    ['select state as label from loans', 'without a schema'],
    ['select state as label fro m', 'SQL'],
  ])('%s', (sql, reason) => {
    expect(withModel(sql).problems()).toMatchObject([
      { rule: 'pii-unverified', message: expect.stringContaining(reason) },
    ]);
  });

  test('through an unknown helper, and a Python model', () => {
    const reader = () => withModel("select handle as label from {{ ref('staged') }}");
    expect(rulesOf(withHelper(reader(), 'staged', `${ASKS}select {{ name }} from ${LOANS}`))).toEqual([
      'pii-unverified',
    ]);
    const repo = reader();
    parsed(repo, `${MODELS}/staged.py`, "def model(dbt, session):\n    return dbt.source('sa_loans', 'loans')\n");
    expect(rulesOf(repo)).toContain('pii-unverified');
  });

  test("through another model's hook, which can write to any table of the product", () => {
    const hook = `update agg_usage_private.visits set label = (select min(phone) from ${LOANS})`;
    const repo = withHelper(withModel(labelled('state')), 'other', 'select 1 as one', {
      config: { 'post-hook': [{ sql: hook }] },
    });
    expect(rulesOf(repo)).toEqual(['pii-unverified']);
  });

  test.each(['table', 'table if not exists', 'or replace view'])("through another model's hook: create %s", (kind) => {
    const hook = `create ${kind} work.scratch as select phone from ${LOANS}`;
    const repo = withModel('select phone as label from work.scratch');
    withHelper(repo, 'other', 'select 1 as one', { config: { 'post-hook': [{ sql: hook }] } });
    expect(repo.problems()).toMatchObject([
      { rule: 'pii-unverified', message: expect.stringContaining('other writes into work.scratch') },
    ]);
  });

  test("through a table that another model's hook creates in the product's own schema", () => {
    const hook = `create table agg_usage_private.scratch as select phone from ${LOANS}`;
    const repo = withModel('select phone as label from {{ this.schema }}.scratch');
    withHelper(repo, 'other', 'select 1 as one', { config: { 'post-hook': [{ sql: hook }] } });
    expect(repo.problems()).toMatchObject([
      { rule: 'pii-unverified', message: expect.stringContaining('is known for agg_usage_private.scratch') },
    ]);
  });

  test('where one branch cannot be read, and another gives the column', () => {
    const shown = "{% if is_incremental() %}{{ env_var('SHOWN') }}{% else %}state{% endif %}";
    expect(rulesOf(withModel(labelled(shown)))).toEqual(['pii-unverified']);
    const reader = withModel("select label from {{ ref('staged') }}");
    expect(rulesOf(withHelper(reader, 'staged', labelled(shown)))).toEqual(['pii-unverified']);
  });

  test('where one branch hands on an unknown helper with *, and another gives the column', () => {
    const sql = `{% if is_incremental() %}select * from {{ ref('wild') }}{% else %}${labelled('state')}{% endif %}`;
    const repo = withHelper(withModel("select label from {{ ref('staged') }}"), 'staged', sql);
    expect(rulesOf(withHelper(repo, 'wild', labelled('{{ nowhere() }}')))).toEqual(['pii-unverified']);
  });

  test('not where the product sees no PII, or the column states pii', () => {
    const sql = ASKS + labelled('{{ name }}');
    expect(rulesOf(withModel(sql, { seesPii: false }))).toEqual([]);
    expect(rulesOf(withModel(sql).replace(FILES.visits, 'type: text', 'type: text, pii: false').generate())).toEqual(
      [],
    );
  });
});

describe('pii-masked-read', () => {
  test.each([
    [labelled('phone'), ['pii-masked-read']],
    [`${labelled('state')} where phone > ''`, ['pii-masked-read']],
    [`with all_loans as (select * from ${LOANS}) select state as label from all_loans`, []],
  ])('%s', (sql, rules) => expect(rulesOf(withModel(sql, { seesPii: false }))).toEqual(rules));

  test('is reported at the helper that hands the column on', () => {
    const repo = withModel("select phone as label from {{ ref('staged') }}", { seesPii: false });
    expect(withHelper(repo, 'staged', `select * from ${LOANS}`).found()).toEqual([
      `${MODELS}/staged.sql:1 pii-masked-read`,
    ]);
  });
});

test.each([
  ['state', []],
  ['phone', ['pii-leak']],
  ['lookup(state)', ['pii-unverified', 'pii-not-carried']],
])('a column named like PII, and made from %s', (expression, rules) => {
  const repo = withModel(`select ${expression} as phone from ${LOANS}`).replace(FILES.visits, 'label', 'phone');
  expect(rulesOf(repo).filter((rule) => rule !== 'dbt-file-stale')).toEqual(rules);
});

test.each([
  `select {{ nowhere() }} as label from ${LOANS}`,
  'select {{ nowhere() }} as label from sa_loans.loans',
  `{% if %} select phone as label from ${LOANS}`,
  `{{ config(post_hook='update {{ this }} set label = phone from sa_loans.loans') }} select 'a' as label`,
])('an unknown model reads the tables that it names: %s', (sql) => {
  expect(relationOf(withModel(sql))).toMatchObject({ resolved: false, reads: ['sa_loans.loans'] });
});

test('PII that a model outside the products reads is unverified in an unknown model that names it', () => {
  const repo = withModel("select {{ nowhere() }} as label from {{ ref('shared') }}", { seesPii: false });
  parsed(repo, 'models/shared.sql', `select phone from ${LOANS}`);
  expect(rulesOf(repo)).toContain('pii-unverified');
});

test("PII of the product's own helper is unverified behind an unknown model outside the products", () => {
  const repo = withHelper(withModel("select label from {{ ref('shared') }}"), 'staged', labelled('phone'));
  parsed(repo, 'models/shared.sql', "select {{ nowhere() }} as label from {{ ref('staged') }}", [], { schema: 'main' });
  expect(rulesOf(repo)).toEqual(['pii-unverified']);
});
