import { describe, expect, test } from 'vitest';
import { lineageOf, unknownModels } from '../../src/index.js';
import { editManifest, FILES, parsed, source } from '../support/repo.js';
import { LOANS, MODELS, relationOf, rulesOf, withHelper, withMacro, withModel } from './support.js';

const PLAIN = `select state as label from ${LOANS}`;

test('sql-unknown-column names the near miss, and lets generate run', () => {
  const repo = withModel(`select\n  stat as label from ${LOANS}`).generate();
  expect(repo.problems()).toMatchObject([
    { rule: 'sql-unknown-column', line: 2, column: 3, fix: "did you mean 'state'?" },
  ]);
});

test('sql-unknown-column sees through a helper that hands on every column', () => {
  const repo = withHelper(
    withModel("select stat as label from {{ ref('staged') }}"),
    'staged',
    `select * from ${LOANS}`,
  );
  expect(repo.found()).toEqual([`${FILES.model}:1 sql-unknown-column`]);
});

test.each([
  [`select state from ${LOANS}`, "it lacks 'label', and adds 'state'"],
  [`select state as "Label" from ${LOANS}`, "adds 'Label'"],
  [`select state as label, state as label from ${LOANS}`, "repeats 'label'"],
  [`select state as label {% if is_incremental() %}, loan_id{% endif %} from ${LOANS}`, 'on some branch'],
  [`select state as label {% if var('wide', true) %}, loan_id{% endif %} from ${LOANS}`, "adds 'loan_id'"],
  [`select state as label {% if env_var('WIDE', '') %}, loan_id{% endif %} from ${LOANS}`, "adds 'loan_id'"],
])('sql-contract-columns: %s', (sql, words) => {
  const problems = withModel(sql).generate().problems();
  expect(problems).toMatchObject([{ rule: 'sql-contract-columns', message: expect.stringContaining(words) }]);
});

test.each([
  ['select -- every column\n  *', []],
  ['select all *', []],
  ['select (id) * 2 as twice', ['sql-contract-columns']],
  ['select {% if is_incremental() %} id {% else %} * {% endif %}', ['sql-contract-columns']],
])('over a source whose description may leave columns out, %j gives %j', (list, rules) => {
  const repo = withModel(`${list} from {{ source('raw', 'tags') }}`);
  const id = source(repo, 'raw', 'tags');
  editManifest(repo, ({ sources }) => Object.assign(sources[id], { columns: { id: {} } }));
  expect(rulesOf(repo)).toEqual(rules);
});

test('a column behind a var that is off by default breaks no contract', () => {
  expect(
    rulesOf(withModel(`select state as label {% if var('wide', false) %}, loan_id{% endif %} from ${LOANS}`)),
  ).toEqual([]);
});

test.each([
  ['false', ['dbt-model-disabled']],
  ["target.name == 'prod'", []],
  ["var('on', false)", []],
])('a model with enabled=%s', (condition, rules) => {
  expect(rulesOf(withModel(`{{ config(enabled=${condition}) }}${PLAIN}`))).toEqual(rules);
});

describe('uses', () => {
  const used = (repo) =>
    lineageOf(repo.open())
      .usesOf('agg_usage')
      .flatMap(({ column, basis }) => (column === null ? [] : `${column} ${basis}`))
      .sort();
  const UNKNOWN = `select {{ missing_macro() }} as label from ${LOANS}`;

  test('are the outputs, filters and joins, and not what a * hands to nothing', () => {
    const repo = withModel("select state as label from {{ ref('staged') }} where loan_id > 0");
    expect(used(withHelper(repo, 'staged', `select * from ${LOANS}`))).toEqual(['loan_id sql', 'state sql']);
  });

  test.each([
    "materialized='incremental', unique_key=['loan_id']",
    "incremental_predicates=['DBT_INTERNAL_DEST.loan_id > 5']",
    "indexes=[{'columns': ['loan_id']}]",
    "post_hook='create index on {{ this }} (loan_id)'",
  ])('include what a helper names in config(%s)', (config) => {
    const repo = withModel("select state as label from {{ ref('staged') }}");
    withHelper(repo, 'staged', `{{ config(${config}) }}select * from ${LOANS}`);
    expect(used(repo)).toEqual(['loan_id sql', 'state sql']);
  });

  const generic = (kwargs: object, macros: string[] = []) => ({
    resource_type: 'test',
    depends_on: { nodes: [], macros },
    test_metadata: { kwargs },
  });

  test.each([
    generic({ to: "source('sa_loans', 'loans')", field: 'loan_id' }),
    generic({ model: "{{ ref('staged') }}", expression: 'loan_id > 0' }, ['macro.dbt_utils.test_expression_is_true']),
    generic({}, ['macro.library.test_known']),
  ])('include what a generic test names: %j', (fields) => {
    const repo = withHelper(withModel(PLAIN), 'staged', `select * from ${LOANS}`);
    repo.write('macros/known.sql', `{% test known(model) %}select loan_id from ${LOANS}{% endtest %}`);
    parsed(repo, `${MODELS}/own.yml`, '', [], fields);
    expect(used(repo)).toEqual(['loan_id sql', 'state sql']);
  });

  test('include what a subquery in a setting names', () => {
    const config = { incremental_predicates: ['1 < (select max(loan_id) from sa_loans.loans)'] };
    expect(used(withModel(PLAIN, { fields: { config } }))).toEqual(['loan_id sql', 'state sql']);
  });

  test.each([
    ['microbatch', ['lent_at sql', 'state sql']],
    ['append', ['state sql']],
  ])("include a source's event time under the strategy %s: %j", (incremental_strategy, uses) => {
    const repo = withModel(PLAIN, { fields: { config: { materialized: 'incremental', incremental_strategy } } });
    editManifest(repo, ({ sources }) => {
      sources['source.sa_loans.loans'].config = { event_time: 'lent_at' };
    });
    expect(used(repo)).toEqual(uses);
  });

  test('are every column where a model is unknown, unless the input lists them', () => {
    expect(used(withModel(UNKNOWN))).toEqual(['lent_at', 'loan_id', 'phone', 'state'].map((name) => `${name} assumed`));
    expect(used(withModel(UNKNOWN).append(FILES.usageInput, 'uses: { loans: [state] }\n'))).toEqual(['state declared']);
  });

  test('deprecated-read gives the date and the replacement, to those who use the column', () => {
    const deprecating = (sql: string) =>
      withModel(sql)
        .replace(
          FILES.loans,
          '    type: varchar(10)\n',
          '    type: varchar(10)\n    deprecated: 2031-01-01\n    replaced_by: lent_at\n',
        )
        .generate();
    const repo = deprecating(`select\nstate as label from ${LOANS}`);
    expect(repo.problems()).toMatchObject([
      { rule: 'deprecated-read', line: 2, message: expect.stringMatching(/2031-01-01.*lent_at/) },
    ]);
    expect(repo.read(FILES.sources)).toContain('2031-01-01');
    expect(rulesOf(deprecating(`select loan_id::text as label from ${LOANS}`))).toEqual([]);
  });
});

describe('the files that dbt reads', () => {
  test('a macro that has changed since the parse is stale, and is read from disk', () => {
    const repo = withMacro(withModel(`select {{ pick() }} as label from ${LOANS}`), 'pick()', 'state');
    const macros = Object.keys(repo.files)
      .filter((file) => file.startsWith('macros/'))
      .flatMap((file) =>
        [...repo.read(file).matchAll(/\{% macro (\w+).*?endmacro %\}/gs)].map(([macro_sql, name]) => [
          name,
          { name, package_name: 'library', original_file_path: file, macro_sql },
        ]),
      );
    editManifest(repo, (manifest) => Object.assign(manifest, { macros: Object.fromEntries(macros) }));
    expect(rulesOf(repo)).toEqual([]);
    expect(withMacro(repo, 'pick()', 'phone').found()).toEqual([
      `${FILES.model}:1 pii-leak`,
      'macros/pick.sql:1 dbt-manifest-stale',
    ]);
  });

  test('a snapshot is not stale for the tags around its code', () => {
    const repo = withModel(PLAIN);
    const text = '{% snapshot history %}\nselect 1 as id\n{% endsnapshot %}\n';
    parsed(repo, `${FILES.usageDir}/snapshots/history.sql`, text, [], {
      resource_type: 'snapshot',
      raw_code: '\nselect 1 as id\n',
    });
    expect(rulesOf(repo.generate())).toEqual([]);
  });

  test('.dbtignore and target-path are honoured', () => {
    const repo = withModel(PLAIN)
      .write('.dbtignore', '**/draft.sql\r\n')
      .write(`${MODELS}/draft.sql`, 'table sa_loans_private.scans');
    expect(rulesOf(repo.append(FILES.project, 'target-path: built\n').move('target', 'built'))).toEqual([]);
  });

  test('a macro that .dbtignore names overrides nothing', () => {
    expect(rulesOf(withModel(PLAIN).write('.dbtignore', 'macros/schema.sql\n'))).toEqual(['dbt-schema-macro']);
  });

  test('a byte-order mark and CRLF change nothing', () => {
    const repo = withModel(`select\n  phone as label\nfrom ${LOANS}`);
    expect(repo.write(FILES.model, `\ufeff${repo.read(FILES.model).replaceAll('\n', '\r\n')}`).found()).toEqual([
      `${FILES.model}:2 pii-leak`,
    ]);
  });
});

test.each([
  ['an endless loop', '{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}', 'steps'],
  ['endless recursion', '{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}', 'without end'],
  [
    'doubling text',
    "{% set n = namespace(s='x') %}{% for _ in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
    'million',
  ],
  [
    'many branches',
    "select 1{% for i in range(40) %}{% if var('v' ~ i, false) %} + {{ i }}{% endif %}{% endfor %} as a",
    'branches',
  ],
  ['deep Jinja', `{{ ${'('.repeat(5000)}1${')'.repeat(5000)} }}`, 'nested'],
  ['deep SQL', `select ${'('.repeat(5000)}1${')'.repeat(5000)}`, 'nested'],
  ['huge SQL', `select ${'1, '.repeat(400_000)} 1`, 'million'],
  ['a cycle', "select * from {{ ref('wild') }}, {{ ref('tame') }}", 'cycle'],
])('%s is unknown, and stops nothing else', (_name, sql, reason) => {
  const repo = withHelper(withModel(`select phone as label from ${LOANS}`), 'wild', sql);
  withHelper(repo, 'tame', reason === 'cycle' ? "select * from {{ ref('wild') }}" : 'select 1 as one');
  const opened = repo.open();
  expect(
    lineageOf(opened)
      .relationsOf('agg_usage')
      .find(({ model }) => model === 'wild'),
  ).toMatchObject({
    resolved: false,
    reason: expect.stringContaining(reason),
  });
  expect(unknownModels(opened)).toBe(reason === 'cycle' ? 2 : 1);
  expect(lineageOf(opened).piiOf('agg_usage')).toHaveLength(1);
});

test('a model is read without a manifest', () => {
  expect(relationOf(withModel(PLAIN).remove(FILES.manifest))).toMatchObject({
    resolved: true,
    columns: [{ name: 'label', from: [{ relation: 'sa_loans.loans', column: 'state', flow: 'copied' }] }],
  });
});
