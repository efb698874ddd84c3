import { expect, test } from 'vitest';
import { dpb, TestRepo } from '#core/testing';
import { dbt, generate, readJson, succeeded, validate, withProfile } from './support/real-dbt.js';
import { addInput, addProduct, FILES, newDbtRepo } from './support/repo.js';

test.each([
  ['dbt', '1.12'],
  ['dbt-1.7', '1.7'],
])('the forbidden reads are caught in a manifest of %s', async (release, version) => {
  const repo = withProfile(newDbtRepo());
  const branch = addProduct(repo, 'branch');
  const helper = `${branch.dir}/models/staging/helper.sql`;
  const commented = `${branch.dir}/models/commented.sql`;
  const dir = repo
    .write(`${FILES.usageDir}/seeds/codes.csv`, 'code\n1\n')
    .write(`${FILES.usageDir}/models/off.sql`, '{{ config(enabled=false) }} select 1')
    .write(
      `${branch.dir}/models/side.yml`,
      'version: 2\nsources:\n  - { name: side, schema: sa_loans_private, tables: [{ name: scans }] }\n',
    )
    .write(helper, `select *\r\nfrom {{ source("side", "scans") }}\r\njoin {{ ref('library', 'codes') }} on true\r\n`)
    .write(commented, `select 1\n-- from {{ ref('agg_usage__visits') }}\n`)
    .write(
      branch.model,
      `{# {{ ref('agg_usage__visits') }} #}
select 1 as id
from {{ ref('helper') }}
cross join {{ ref('agg_usage__visits') }}
cross join {{ source('sa_loans', 'loans') }}
`,
    )
    .toDisk();
  generate(dir);
  succeeded(await dbt(dir, ['parse'], { release }));
  expect(readJson(dir, FILES.manifest).metadata.dbt_version).toContain(`${version}.`);
  expect(validate(dir)).toEqual([
    `${branch.model}:4 dbt-private-ref`,
    `${branch.model}:5 dbt-source-no-input`,
    `${commented}:2 dbt-private-ref`,
    `${helper}:2 dbt-private-source`,
    `${helper}:3 dbt-private-ref`,
  ]);
});

test('generate, dbt parse and validate never wait on each other', async () => {
  const repo = withProfile(newDbtRepo());
  const branch = addProduct(repo, 'branch');
  const dir = repo.write(branch.model, 'select 1 as id').toDisk();
  const change = (edited: TestRepo) => new TestRepo(edited.files).remove(FILES.project).toDisk(dir);
  const inOrder = async () => {
    generate(dir);
    succeeded(await dbt(dir, ['parse']));
    return validate(dir);
  };
  expect(await inOrder()).toEqual([]);

  change(repo.write(branch.model, "select 1 as id\nfrom {{ ref('agg_usage__visits') }}"));
  expect(await inOrder()).toEqual([`${branch.model}:2 dbt-private-ref`]);
  expect(dpb(dir, ['generate']).status).toBe(1);

  addInput(repo, 'ca_branch', 'agg_usage');
  change(repo.write(branch.model, "select 1 as id\nfrom {{ source('agg_usage', 'visits') }}"));
  expect(await inOrder()).toEqual([]);
});
