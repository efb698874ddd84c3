import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { validateRepo } from '#core';
import { libraryRepo } from '#core/testing';
import { openRepo } from '#integrations';
import { dbtRepo, FILES, parsed, tableFile, twoProducts, VISITS_SQL } from './support/repo.js';

const EXTRA = `${FILES.usageDir}/outputs/agg_usage/extra.yaml`;
const BY_PYTHON = 'build:\n  executor: python\n  entrypoint: src/count.py:build\n';
const template = (text: string) => `conventions:\n  names:\n    dbt_model: "${text}"\n`;

test('a generated and parsed repo is valid', () => {
  expect(dbtRepo().found()).toEqual([]);
});

test('dbt-build-key', () => {
  const repo = dbtRepo().append(FILES.visits, 'build:\n  entrypoint: a.py:b\n  params: { a: 1 }\n  needs: [nothing]\n');
  expect(repo.found()).toEqual(
    ['entrypoint', 'params', 'needs'].map((key) => `${repo.at(FILES.visits, key)} dbt-build-key`),
  );
});

describe('dbt-model-missing', () => {
  test('names the file to write', () => {
    const repo = dbtRepo().remove(FILES.model);
    expect(repo.found()).toEqual([`${FILES.visits}:2 dbt-model-missing`]);
    expect(repo.problems()[0].message).toContain(`write it in ${FILES.model}`);
  });

  test('points out a model in a subfolder', () => {
    const moved = FILES.model.replace('models/', 'models/marts/');
    expect(dbtRepo().move(FILES.model, moved).problems().at(-1)?.message).toContain(`move ${moved} to`);
  });

  test('is not reported for a wrong product name', () => {
    const repo = dbtRepo().replace(FILES.usageProduct, 'name: usage', 'name: use');
    expect(repo.found()).toEqual([`${FILES.usageProduct}:2 folder-name`]);
  });
});

test('dbt-python-file, also in a product without dbt tables', () => {
  const file = `${FILES.loansDir}/models/deep/util.py`;
  expect(libraryRepo().write(file, '').found()).toEqual([`${file}:1 dbt-python-file`]);
});

test('dbt-model-name, and then no file is looked for', () => {
  const repo = dbtRepo().append(FILES.root, template('{name}.{table}'));
  expect(repo.found()).toEqual([`${FILES.visits}:2 dbt-model-name`]);
});

test('dbt-model-duplicate, ignoring case', () => {
  const { repo, branch } = twoProducts();
  repo
    .append(
      FILES.root,
      'conventions:\n  kinds:\n    Aggregate: { prefix: ca }\n  names:\n    dbt_model: "{kind.name}"\n',
    )
    .replace(`${branch.dir}/dataproduct.yaml`, 'consumer-aligned', 'Aggregate');
  const duplicates = repo.problems().filter(({ rule }) => rule === 'dbt-model-duplicate');
  expect(duplicates).toMatchObject([{ file: branch.table, line: 2, message: expect.stringContaining(FILES.visits) }]);
});

test('two tables of one name are one problem', () => {
  expect(dbtRepo().write(EXTRA, tableFile('visits')).found()).toEqual([`${FILES.visits}:2 table-duplicate`]);
});

describe('dbt-runtime', () => {
  test('points at where the runtime is inherited from', () => {
    const repo = dbtRepo().append(FILES.usagePort, 'runtime: kubernetes\n');
    expect(repo.found()).toEqual([`${repo.at(FILES.usagePort, 'runtime')} dbt-runtime`]);
  });

  test('leaves an unknown runtime to plugin-unknown', () => {
    const repo = dbtRepo().append(FILES.usagePort, 'runtime: lambda\n');
    expect(repo.found()).toEqual([`${repo.at(FILES.usagePort, 'runtime')} plugin-unknown`]);
  });
});

test('dbt-needed', () => {
  const repo = dbtRepo().write(EXTRA, tableFile('extra', `${BY_PYTHON}  needs:\n    - visits\n`));
  expect(repo.found()).toEqual([`${repo.at(EXTRA, '- visits')} dbt-needed`]);
});

test('a mistyped executor orphans nothing', () => {
  const repo = dbtRepo().replace(FILES.usageProduct, 'executor: dbt', 'executor: dtb');
  expect(repo.problems().filter(({ rule }) => rule !== 'entrypoint-missing')).toMatchObject([
    { rule: 'plugin-unknown' },
  ]);
});

test('the model name follows the template', () => {
  const repo = dbtRepo().append(FILES.root, template('{kind.prefix}_{table}')).remove(FILES.model);
  parsed(repo, `${FILES.usageDir}/models/agg_visits.sql`, 'select 1 as week, 2 as loans');
  expect(repo.generate().found()).toEqual([]);
  expect(repo.read(`${FILES.usageDir}/models/agg_visits.yml`)).toContain('- name: agg_visits\n');
  expect(repo.files).not.toHaveProperty([FILES.properties]);
});

test.each(['daily-visits', 'Visits'])('a table named %s is one problem', (name) => {
  expect(dbtRepo().replace(FILES.visits, 'name: visits', `name: ${name}`).found()).toEqual([
    `${FILES.visits}:2 snake-case`,
  ]);
});

test('a model that is linked out of its product is not in its folder', () => {
  const dir = dbtRepo().write('elsewhere.sql', VISITS_SQL).toDisk();
  rmSync(`${dir}/${FILES.model}`);
  symlinkSync(`${dir}/elsewhere.sql`, `${dir}/${FILES.model}`);
  expect(validateRepo(openRepo(dir))).toMatchObject([
    { rule: 'dbt-model-missing', message: expect.stringContaining('symlink') },
  ]);
});
