import { expect, test } from 'vitest';
import { editManifest } from '../support/repo.js';
import { LOANS, relationOf, rulesOf, withModel } from './support.js';

/** A model whose Jinja has `value`, the result of this query. */
function fetching(sql: string, query = `select max(phone) from ${LOANS}`) {
  const repo = withModel(
    `{% set query %}${query}{% endset %}{% set value = dbt_utils.get_single_value(query) %}\n${sql}`,
  );
  const bodies = {
    get_single_value: "{{ return(adapter.dispatch('get_single_value', 'dbt_utils')(query, default)) }}",
    default__get_single_value: '{{ return(run_query(query)[0][0]) }}',
  };
  editManifest(repo, (manifest) => {
    manifest.macros ??= {};
    for (const [name, body] of Object.entries(bodies)) {
      const macro_sql = `{% macro ${name}(query, default=none) %}${body}{% endmacro %}`;
      manifest.macros[`macro.dbt_utils.${name}`] = {
        name,
        package_name: 'dbt_utils',
        original_file_path: 'a.sql',
        macro_sql,
      };
    }
  });
  // The manifest now has macros, but not the project's own.
  return repo.append('datapatchbay.yaml', 'rules: { dbt-manifest-stale: off }\n');
}

const STATES = `select state as label from ${LOANS}`;

test('a fetched value in a filter is a filter, and leaves the model resolved', () => {
  const repo = fetching(`${STATES} where state >= {{ "cast('" ~ value ~ "' as text)" }}`);
  expect(rulesOf(repo)).toEqual([]);
  expect(relationOf(repo)).toMatchObject({ resolved: true });
  expect(relationOf(repo).filters.map(({ column }) => column)).toEqual(expect.arrayContaining(['state', 'phone']));
});

test('a fetched value in a column carries its PII', () => {
  expect(rulesOf(fetching("select 'call {{ value }}' as label"))).toEqual(['pii-leak']);
});

test.each([
  'select {{ value }} as label',
  'select $${{ value }}$$ as label',
  `select '{{ value | upper }}' as label from ${LOANS} where state > '{{ value }}'`,
  `select '{{ ("a" ~ value)[1:] }}' as label from ${LOANS} where state > '{{ value }}'`,
  `select '{{ tojson(value) }}' as label from ${LOANS} where state > '{{ value }}'`,
  `select '{{ 1 if value == "x" else 2 }}' as label from ${LOANS} where state > '{{ value }}'`,
  `select '{{ 1 if "x" in env_var("A") ~ value else 2 }}' as label from ${LOANS} where state > '{{ value }}'`,
  STATES,
])('any other use is unknown: %s', (sql) => {
  expect(rulesOf(fetching(sql))).toContain('pii-unverified');
});

test('a statement that is no query is unknown', () => {
  const repo = fetching(`${STATES} where state > '{{ value }}'`, `delete from ${LOANS} returning state`);
  expect(relationOf(repo).resolved).toBe(false);
});
