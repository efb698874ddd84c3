import { expect, test } from 'vitest';
import { editManifest, FILES, parsed, source } from '../support/repo.js';
import { LOANS, relationOf, rulesOf, withHelper, withMacro, withModel } from './support.js';

const origins = (repo) => relationOf(repo).columns[0].from.map(({ relation, column }) => `${relation}.${column}`);

test('a reader takes the same branch as the helper whose columns depend on it', () => {
  const WIDE = "{% if var('a', false) or target.name == 'prod' %}";
  const repo = withModel(`select ${WIDE}extra{% else %}state{% endif %} as label from {{ ref('staged') }}`);
  withHelper(repo, 'staged', `select state ${WIDE}, lent_at as extra{% endif %} from ${LOANS}`);
  expect(rulesOf(repo)).toEqual([]);
  expect(origins(repo)).toEqual(['agg_usage_private.staged.state', 'agg_usage_private.staged.extra']);
});

test("a reader's * takes every branch of the helper, also one that the reader cannot know", () => {
  for (const condition of ["var('a', false)", 'is_incremental()']) {
    const repo = withModel("select to_json(s)::text as label from {{ ref('staged') }} as s");
    withHelper(repo, 'staged', `select state {% if ${condition} %}, phone{% endif %} from ${LOANS}`);
    expect(rulesOf(repo)).toEqual(['pii-leak']);
  }
});

test.for([
  `'prod' in this | string`,
  `'PROD' in this | upper`,
  `this.render().startswith('"warehouse"')`,
  `(this ~ '').split('.') | length == 3`,
  `this | string == '"prod"."usage"."daily"'`,
  `(name | trim)[1:5] == 'prod'`,
  `modules.re.search('prod', source('sa_loans', 'loans') | string)`,
  `this.database == 'prod'`,
])("a condition on a table's name, which a real run spells otherwise, takes both branches: %s", (condition) => {
  const name = '{% set name %} {{ this }} {% endset %}';
  const sql = `${name} select {% if ${condition} %}phone{% else %}state{% endif %} as label from ${LOANS}`;
  expect(rulesOf(withModel(sql))).toEqual(['pii-leak']);
});

test('SQL that holds a table is still text, and not empty', () => {
  const query = `{% set query %} select state as label from ${LOANS} {% endset %}`;
  const sql = `${query}{% if query is string and query | trim != '' %}{{ query | replace('x', 'y') | lower }}{% endif %}`;
  expect(origins(withModel(sql))).toEqual(['sa_loans.loans.state']);
  expect(relationOf(withModel(sql)).resolved).toBe(true);
});

test('many helpers that depend on one var do not multiply the branches', () => {
  const names = Array.from({ length: 12 }, (_none, index) => `part_${index}`);
  const repo = withModel(`select part_0.state as label from ${names.map((name) => `{{ ref('${name}') }}`).join(', ')}`);
  for (const name of names)
    withHelper(
      repo,
      name,
      `select state {% if var('a', none) or var('b', false) %}, 1 as one{% endif %} from ${LOANS}`,
    );
  expect(relationOf(repo).resolved).toBe(true);
});

test('a var that is set has an item where the SQL needs one', () => {
  const whens = "{% for code in var('codes') %} when phone like '{{ code }}%' then 'x' {% endfor %}";
  const sql = `select {% if var('codes', none) %} case ${whens} end {% else %} state {% endif %} as label from ${LOANS}`;
  expect(rulesOf(withModel(sql))).toEqual(['pii-leak']);
});

test("a source's columns come from its YAML, from catalog.json, or from the seed that fills it", () => {
  const repo = withHelper(
    withModel("select * from {{ ref('staged') }}"),
    'staged',
    "select * from {{ source('raw', 'tags') }}",
  );
  const id = source(repo, 'raw', 'tags');
  const columns = () => relationOf(repo, 'staged').columns.map(({ name }) => name);
  expect(relationOf(repo, 'staged').reason).toBe('the columns of raw.tags are not known');
  editManifest(repo, ({ sources }) => Object.assign(sources[id], { columns: { Described: {} } }));
  expect(columns()).toEqual(['described']);
  expect(rulesOf(repo), 'a description may leave columns out').toEqual([]);
  repo.write(
    FILES.manifest.replace('manifest', 'catalog'),
    JSON.stringify({ sources: { [id]: { columns: { built: {} } } } }),
  );
  expect(columns()).toEqual(['built']);
  parsed(repo, 'seeds/tags.csv', '\ufefflabel,"a,b"\r\n1,2\r\n', [], { resource_type: 'seed', schema: 'raw' });
  expect(columns()).toEqual(['label', 'a,b']);
});

test('helpers that have the same columns with and without their source give a reader no branches', () => {
  const names = [...'abcdefghij'];
  const all = names.map((name) => `select id from {{ ref('${name}') }}`).join(' union all ');
  const repo = withHelper(withModel(`select state as label from ${LOANS}`), 'united', all);
  const staged =
    "{% if is_incremental() %}select * from {{ source('raw', 'tags') }}{% else %}select 1 as id{% endif %}";
  for (const name of names) withHelper(repo, name, staged);
  const id = source(repo, 'raw', 'tags');
  editManifest(repo, ({ sources }) => Object.assign(sources[id], { columns: { id: {} } }));
  expect(relationOf(repo, 'united')).toMatchObject({ resolved: true, columns: [{ name: 'id' }] });
});

test('a var that picks columns by their names takes its default', () => {
  const columns = "adapter.get_columns_in_relation(source('sa_loans', 'loans'))";
  const picked = `{% for c in ${columns} if c.name.startswith(var('prefix', 'st')) %}{{ c.name }}{% endfor %}`;
  expect(origins(withModel(`select ${picked} as label from ${LOANS}`))).toEqual(['sa_loans.loans.state']);
});

test('a branch that refs a model that does not exist cannot run', () => {
  const sql = `select state as label from {{ ref('custom') if var('custom', false) else source('sa_loans', 'loans') }}`;
  expect(relationOf(withModel(sql)).resolved).toBe(true);
  expect(relationOf(withModel(sql).remove(FILES.manifest)).reason).toBe('ref(custom) is not in the manifest');
});

test.each([
  "var('a', none) is string",
  "var('a', none) is mapping",
  "var('a', []) | first is undefined",
  'target.role is not defined',
  "env_var('A', default='a') == 'a' and env_var('A', default='b') == 'b'",
  'adapter.get_columns_in_relation(this) | length == 0',
  "'label' not in adapter.get_columns_in_relation(this) | map(attribute='name') | list",
])('a run can take the branch of %s', (condition) => {
  const sql = `select {% if ${condition} %}phone{% else %}state{% endif %} as label from ${LOANS}`;
  expect(rulesOf(withModel(sql))).toEqual(['pii-leak']);
});

test('an incremental run finds the columns of its own table', () => {
  const names = "{% set names = adapter.get_columns_in_relation(this) | map(attribute='name') | join(', ') %}";
  const earlier = '{% if is_incremental() %} except select {{ names }} from {{ this }} {% endif %}';
  expect(relationOf(withModel(`${names} select state as label from ${LOANS} ${earlier}`)).reason).toBe(null);
});

test.each([
  "{% if target.name != 'prod' %}{{ config(enabled=false) }}{% endif %}",
  "{% if target.name == 'dev' %}{{ config(enabled=false) }}{% endif %}",
  "{{ config(enabled=false) }}{% if target.name == 'prod' %}{{ config(enabled=true) }}{% endif %}",
])('a model that the parse found disabled is built on another target: %s', (config) => {
  const repo = editManifest(withModel(`${config} select phone as label from ${LOANS}`), (manifest) => {
    const id = 'model.agg_usage__visits';
    manifest.disabled = { [id]: [manifest.nodes[id]] };
    delete manifest.nodes[id];
  });
  expect(rulesOf(repo)).toEqual(['pii-leak']);
});

test('a model whose last config() disables it is never built', () => {
  const sql = `{{ config(enabled=true) }}{{ config(enabled=false) }} select phone as label from ${LOANS}`;
  expect(rulesOf(withModel(sql))).toEqual(['dbt-model-disabled']);
});

test.each([
  ["{{ var('mode', 'a') }}", "mode() == 'b'"],
  ["\n  {{ var('mode', false) }}\n", "mode() | trim == 'True'"],
  ['{% set name %} {{ this.schema }} {% endset %}{{ return(name) }}', "'prod' in mode()"],
])('a macro that only prints %j hides no branch of %s', (body, condition) => {
  const sql = `select {% if ${condition} %}phone{% else %}state{% endif %} as label from ${LOANS}`;
  expect(rulesOf(withMacro(withModel(sql), 'mode()', body))).toEqual(['pii-leak']);
});

test.each([
  ['pick(kwargs={})', "{{ kwargs.get('column', 'state') }}", "pick({'column': 'phone'})"],
  ['pick(varargs)', '{{ varargs[0] }}', "pick(['phone'])"],
  ['pick(first)', '{{ varargs[0] }} || {{ kwargs.last }}', "pick('state', 'state', last='phone')"],
  ['pick()', "{{ return(data='phone') }}", 'pick()'],
  ['pick()', "{% for name in ['phone', 'state'] %}{% do return(name) %}{% endfor %}state", 'pick()'],
  ['pick()', "{% set unused %}{{ return('phone') }}{% endset %}state", 'pick()'],
])('the macro %s, as %s, hands on PII', (signature, body, call) => {
  const repo = withModel(`select {{ ${call} }} as label from ${LOANS}`);
  expect(rulesOf(withMacro(repo, signature, body))).toEqual(['pii-leak']);
});

test("adapter.dispatch prefers the warehouse's macro to the default", () => {
  const repo = withModel(
    `select {{ adapter.dispatch('pick')() }} || {{ adapter.dispatch('pick', 'library')() }} as label from ${LOANS}`,
  );
  expect(origins(withMacro(repo, 'default__pick()', 'state'))).toEqual(['sa_loans.loans.state']);
  expect(origins(withMacro(repo, 'postgres__pick()', 'phone'))).toEqual(['sa_loans.loans.phone']);
});
