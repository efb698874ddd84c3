import { describe, expect, test } from 'vitest';
import { addProduct, editManifest, FILES, parsed, source } from '../support/repo.js';
import { LOANS, MODELS, rulesOf, withHelper, withMacro, withModel } from './support.js';

const PLAIN = `select state as label from ${LOANS}`;
const SIDE = "{{ source('side', 'scans') }}";

/** With a hand-written source on the private schema of `sa_loans`. */
function reading(sql: string, fields = {}) {
  const repo = withModel(sql, { seesPii: false, fields });
  source(repo, 'side', 'scans', 'sa_loans_private');
  return repo;
}

describe('a call is held against the boundary', () => {
  test.each([
    'is_incremental()',
    "target.name == 'prod'",
    "target.type == 'snowflake'",
    "env_var('X', '')",
    "var('x', false)",
    'not execute',
    "run_query('select 1')",
  ])('behind %s', (condition) => {
    const sql = `${PLAIN}\n{% if ${condition} %} cross join ${SIDE} {% endif %}`;
    expect(reading(sql).found()).toEqual([`${FILES.model}:2 dbt-private-source`]);
  });

  test.each([
    "{{ source('si' ~ 'de', name) if is_incremental() else 'x' }}",
    "{% if target.type == 'duckdb' %}{{ source('side', 'scans') }}{% endif %}",
    "{{ missing_macro() }} {{ source('side', 'scans') }}",
    "{% if run_query('select 1').rows %}{{ source('side', 'scans') }}{% endif %}",
    "{% for row in run_query('select 1') %}{{ source('side', 'scans') }}{% endfor %}",
    "{% for _ in var('extra', []) %}{{ source('side', 'scans') }}{% endfor %}",
  ])('at the call of a macro with %s', (body) => {
    const repo = withMacro(reading(`${PLAIN}\ncross join {{ joined('scans') }}`), 'joined(name)', body);
    expect(repo.found()).toEqual([`${FILES.model}:2 dbt-private-source`]);
  });

  test('and stops generate once dbt has parsed it', () => {
    const sql = `${PLAIN} cross join ${SIDE}`;
    expect(() => reading(sql).generate()).toThrow('sa_loans_private');
    expect(rulesOf(reading(PLAIN).write(FILES.model, sql).generate())).toContain('dbt-private-source');
  });

  test('but not in the branch of a shared macro that only another model takes', () => {
    const repo = reading(`select state as label from {{ pick('port') }}`);
    expect(
      rulesOf(withMacro(repo, 'pick(what)', `{% if what == 'port' %}${LOANS}{% else %}${SIDE}{% endif %}`)),
    ).toEqual([]);
  });

  test.for([
    ["target.name == 'prod'", ['dbt-private-ref']],
    ['false', []],
  ])("to a model whose name another product's model has, with enabled=%s", ([enabled, rules]) => {
    const repo = reading("select state as label from {{ ref('staged') }}");
    withHelper(repo, 'staged', `{{ config(enabled=target.name != 'prod') }}select state from ${LOANS}`);
    const file = `${addProduct(repo, 'board').dir}/models/staged.sql`;
    const raw_code = `{{ config(enabled=${enabled}) }}select 1 as state`;
    editManifest(repo.write(file, raw_code), (manifest) => {
      manifest.disabled = {
        'model.staged': [{ ...manifest.nodes['model.staged'], original_file_path: file, raw_code }],
      };
    });
    expect(rulesOf(repo).filter((rule) => rule === 'dbt-private-ref')).toEqual(rules);
  });

  test('in a hook, a model that the parse found disabled, and a Python model', () => {
    expect(rulesOf(reading(PLAIN, { config: { 'pre-hook': [{ sql: `analyze ${SIDE}` }] } }))).toEqual([
      'dbt-private-source',
    ]);
    const repo = withHelper(reading(PLAIN), 'late', `{{ config(enabled=target.name == 'prod') }}select * from ${SIDE}`);
    editManifest(repo, (manifest) => {
      manifest.disabled = { 'model.late': [manifest.nodes['model.late']] };
      delete manifest.nodes['model.late'];
    });
    parsed(repo, `${MODELS}/snake.py`, 'def model(dbt, session):\n    return dbt.source("side", "scans")\n');
    expect(repo.found()).toEqual(
      expect.arrayContaining([`${MODELS}/late.sql:1 dbt-private-source`, `${MODELS}/snake.py:2 dbt-private-source`]),
    );
  });

  test('in a singular test, and in the arguments of a generic one', () => {
    const repo = reading(PLAIN).write(
      `${FILES.usageDir}/tests/own.sql`,
      `{% if target.name == 'prod' %}select * from ${SIDE}{% endif %}`,
    );
    const test_metadata = { kwargs: { to: "source('side', 'scans')" } };
    parsed(repo, `${MODELS}/own.yml`, 'version: 2', [], { resource_type: 'test', test_metadata });
    expect(repo.found()).toEqual([
      `${MODELS}/own.yml:1 dbt-private-source`,
      `${FILES.usageDir}/tests/own.sql:1 dbt-private-source`,
    ]);
  });

  test.each([
    "{{ 'sa_loans_private' if target.name == 'prod' else 'scratch' }}",
    "sa_loans_{{ 'published' if env_var('LIVE', '') else 'scratch' }}",
    "{{ env_var('SIDE', 'sa_loans_private') }}",
  ])("where the source's schema is %s", (unrendered_schema) => {
    const repo = editManifest(reading(`${PLAIN} cross join ${SIDE}`), ({ sources }) =>
      Object.assign(sources['source.side.scans'], { schema: 'scratch', unrendered_schema }),
    );
    expect(rulesOf(repo)).toEqual(['dbt-private-source']);
  });
});

describe('sql-private-read', () => {
  test.each([
    'sa_loans_private.scans',
    '"sa_loans_published"."loans"',
    'warehouse.SA_LOANS_PRIVATE.scans',
    "{{ 'sa_loans' ~ '_private' }}.scans",
    "{{ source('sa_loans', 'loans').schema }}_private.scans",
    "{{ api.Relation.create(schema='sa_loans_private', identifier='scans') }}",
    "{{ adapter.get_relation('d', 'sa_loans_private', 'scans') or 'x' }}",
    "{% if target.name == 'prod' %}sa_loans_private.scans{% else %}public.scans{% endif %}",
    "sa_loans_private.{{ env_var('TABLE') }}",
    'sa_loans_private.scans this is not SQL',
    '{{ missing_macro() }}, sa_loans_private.scans',
  ])('%s', (table) => {
    const repo = reading(`${PLAIN}\ncross join ${table}`);
    expect(repo.found()).toEqual([`${FILES.model}:2 sql-private-read`]);
    expect(() => repo.generate()).toThrow('sa_loans_p');
  });

  test.each([
    `{% do run_query('select * from sa_loans_private.scans') %}${PLAIN}`,
    `{{ config(incremental_predicates=['label in (select barcode from sa_loans_private.scans)']) }}${PLAIN}`,
    `{{ config(pre_hook='drop table if exists sa_loans_private.scans') }}${PLAIN}`,
    `{% call statement('x') %}select * from sa_loans_private.scans{% endcall %}${PLAIN}`,
    `{{ config(post_hook='insert into {{ this }} select barcode from sa_loans_private.scans') }}${PLAIN}`,
  ])('%s', (sql) => expect(rulesOf(reading(sql))).toEqual(['sql-private-read']));

  test('in the `to` of a relationships test', () => {
    const [repo, model] = [reading(PLAIN), 'model.agg_usage__visits'];
    const fields = {
      resource_type: 'test',
      attached_node: model,
      test_metadata: { kwargs: { to: 'sa_loans_private.scans' } },
    };
    parsed(repo, `${MODELS}/own.yml`, 'version: 2', [model], fields);
    expect(repo.found()).toEqual([`${MODELS}/own.yml:1 sql-private-read`]);
  });

  test('in a macro that is not understood', () => {
    const repo = withMacro(
      reading(`${PLAIN} cross join {{ hidden() }}`),
      'hidden()',
      '{{ missing() }} join sa_loans_private.scans',
    );
    expect(rulesOf(repo)).toEqual(['sql-private-read']);
  });

  test.each([
    `${PLAIN} -- not sa_loans_private.scans`,
    `${PLAIN} where state <> 'sa_loans_private.scans'`,
    `select sa_loans_private.state as label from ${LOANS} as sa_loans_private`,
    `${PLAIN} cross join public.scans`,
  ])('not %s', (sql) => expect(rulesOf(reading(sql))).toEqual([]));
});
