import { expect, test } from 'vitest';
import { addProduct, dbtRepo, FILES, parsed } from './support/repo.js';

const [OVERRIDE, GENERATED] = ['macros/schema.sql', 'macros/datapatchbay.sql'];
const override = (body: string) => `{% macro generate_schema_name(custom, node) %}${body}{% endmacro %}\n`;

test.each([
  '{{ custom }}',
  '{# {{ dpb_schema_name(custom, node) }} #}{{ custom }}',
  "{{ 'dpb_schema_name(custom, node)' }}",
  '{{ custom }}{% endmacro %}{% macro unused(node) %}{{ dpb_product_schema(node) }}',
])('dbt-schema-unmanaged warns of %s, and the generated macro is left alone', (body) => {
  const repo = dbtRepo().write(OVERRIDE, override(body));
  expect(repo.found()).toEqual([`${OVERRIDE}:1 dbt-schema-unmanaged`]);
  expect(repo.remove(GENERATED).generate().files).not.toHaveProperty([GENERATED]);
});

test.each([
  '{{ dpb_product_schema(node) or custom }}',
  '{{ ours(node) }}{% endmacro %}{% macro ours(node) %}{{ dpb_schema_name(none, node) }}',
])('%s counts as a call', (body) => {
  expect(dbtRepo().write(OVERRIDE, override(body)).found()).toEqual([]);
});

test('the generated macro is stale until it lists a new product', () => {
  const repo = dbtRepo();
  const before = repo.read(GENERATED);
  parsed(repo, addProduct(repo, 'branch').model, 'select 1 as id\n');
  expect(repo.generate().read(GENERATED)).toContain("'data-products/ca_branch': 'ca_branch_private'");
  expect(repo.write(GENERATED, before).found()).toEqual([expect.stringMatching(/datapatchbay.sql:\d+ dbt-file-stale/)]);
});

test('the generated macro stays when the last dbt table goes', () => {
  const repo = dbtRepo();
  const before = repo.read(GENERATED);
  repo.remove(FILES.usageDir).replace(FILES.loansPort, '    - product: agg_usage\n', '');
  expect(repo.generate().read(GENERATED)).toBe(before);
  expect(repo.found().join()).not.toContain(GENERATED);
});
