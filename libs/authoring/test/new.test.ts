import { expect, test } from 'vitest';
import { newProduct } from '#authoring';
import { LIBRARY, libraryRepo, TestRepo } from '#core/testing';
import { author } from './support.js';

const FINES = { name: 'fines', kind: 'source-aligned', owner: 'Finance team' };

test.each(['fines', 'port', 'order', 'no', 'dbt'])('a product called %s validates and generates', (name) => {
  const repo = libraryRepo();
  author(repo, newProduct, { ...FINES, name });
  expect(repo.generate().found()).toEqual([]);
  expect(repo.open().product(`sa_${name}`)?.tables).toMatchObject([{ name }]);
});

test('a dbt product brings a dbt project, and only lacks the manifest', () => {
  const repo = new TestRepo({ 'datapatchbay.yaml': 'schema_version: 1\nruntime: docker\n' });
  expect(author(repo, newProduct, { ...FINES, executor: 'dbt' }).notes).toEqual([expect.stringContaining('dbt parse')]);
  expect(repo.problems().map(({ rule }) => rule)).toEqual(['dbt-manifest']);
});

test.each(['a: b # c', '"{{ x }}"', "it's\ntwo lines", '007', 'null', '*', '1e3', 'Zoë'])(
  'the text %j stays that text',
  (text) => {
    const repo = new TestRepo();
    author(repo, newProduct, {
      ...FINES,
      owner: text,
      technicalOwner: text,
      domain: text,
      source: text,
      schedule: '* * * * *',
    });
    const inputs = [{ source: text, schedule: '* * * * *' }];
    expect(repo.open().product('sa_fines')).toMatchObject({ owner: text, technicalOwner: text, domain: text, inputs });
  },
);

test("follows the repo's conventions", () => {
  const repo = new TestRepo().append(
    'datapatchbay.yaml',
    `products_dir: teams
executor: dbt
conventions:
  kinds: { mart: { prefix: m } }
  domains: [finance]
  names: { dataproduct: "{name}_{kind.name}", output_port: "{name}_out", dbt_model: "{kind.prefix}_{table}" }
`,
  );
  expect(() => author(repo, newProduct, { name: 'fines' })).toThrow(
    /missing --kind \(.*mart\), --owner, --domain \(finance\)/,
  );
  const { created } = author(repo, newProduct, { ...FINES, kind: 'mart', domain: 'finance' });
  expect(created).toContain('teams/fines_mart/outputs/fines_out/fines.yaml');
  expect(created).toContain('teams/fines_mart/models/m_fines.sql');
  expect(repo.problems().map(({ rule }) => rule)).toEqual(['dbt-manifest']);
});

test.each([
  [{ name: 'Late Fines' }, /--name: .*try 'late_fines'/],
  [{ name: '../x' }, /not snake_case/],
  [{ kind: 'agregate' }, /did you mean 'aggregate'/],
  [{ owner: '  ' }, /missing --owner/],
  [{ schedule: '@daily' }, /--schedule: .*0 0 \* \* \*/],
  [{ executor: 'spark' }, /python, dbt/],
  [{ name: 'loans' }, /sa_loans already exists/],
  [{ name: 'loans_private' }, /name-duplicate/],
  [{ name: 'x'.repeat(60) }, /name-too-long/],
])('refuses %o', (answers, message) => {
  expect(() => author(libraryRepo(), newProduct, { ...FINES, ...answers })).toThrow(message);
});

test("another product's problem does not stop it", () => {
  expect(author(libraryRepo().append(LIBRARY.loans, 'oops: 1\n'), newProduct, FINES).created).not.toEqual([]);
});
