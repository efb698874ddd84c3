import { describe, expect, test } from 'vitest';
import { generationBlockers, loadRepo, reportOf, validateAggregate, validateProduct, validateRepo } from '#core';
import { BUILT_IN } from '#integrations';
import { reports } from './support/cases.js';
import { LIBRARY as L, libraryRepo } from './support/library.js';
import { memoryTree } from './support/memory-tree.js';

const choose = (repo, entry: string) => repo.append(L.root, `rules:\n  ${entry}\n`);
const camelCase = (repo) => repo.replace(L.visits, 'name: loans', 'name: LoanCount');

describe('rules in the root file', () => {
  reports('off drops a lowerable error', (r) => choose(camelCase(r), 'snake-case: off'));

  test('a lowered error is a warning that stops nothing', () => {
    const repo = choose(camelCase(libraryRepo()), 'snake-case: warning');
    expect(repo.problems()).toMatchObject([{ rule: 'snake-case', severity: 'warning' }]);
    expect(generationBlockers(repo.open())).toEqual([]);
  });

  test('a raised warning is an error', () => {
    const repo = choose(libraryRepo(), 'pii-not-carried: error')
      .append(L.loansPort, '    - product: agg_usage\n')
      .replace(L.visits, 'name: loans', 'name: phone');
    expect(repo.problems()).toMatchObject([{ rule: 'pii-not-carried', severity: 'error' }]);
  });

  reports(
    'another error cannot be lowered, and is still reported',
    (r) => choose(r, 'reader-not-listed: off').replace(L.loansPort, '    - product: agg_usage\n', ''),
    ['reader-not-listed', L.usageInput, 'from'],
    ['invalid-value', L.root, 'reader-not-listed', "'reader-not-listed' cannot be lowered"],
  );
  reports('a mistyped rule is named', (r) => choose(r, 'snake_case: off'), [
    'invalid-value',
    L.root,
    'snake_case',
    "did you mean 'snake-case'",
  ]);
  reports('a product cannot excuse itself', (r) => r.append(L.usageProduct, 'rules:\n  snake-case: off\n'), [
    'unknown-key',
    L.usageProduct,
    'rules',
  ]);
});

describe('names that snake-case does not stop', () => {
  const off = (repo) => choose(repo, 'snake-case: off');
  reports("a loader's column needs no lowering", (r) => r.replace(L.visits, 'name: loans', 'name: _fivetran_synced'));
  reports('a column with a space, and a table with a capital', (r) =>
    off(r).replace(L.visits, 'name: loans', 'name: Loan count').replace(L.visits, 'name: visits', 'name: Visits'),
  );
  reports('a product is refused', (r) => off(r).replace(L.usageProduct, 'name: usage', 'name: Usage'), [
    'name-unusable',
    L.usageProduct,
    'Usage',
    'Python file',
  ]);
  reports('so is a table with a hyphen', (r) => off(r).replace(L.visits, 'name: visits', 'name: daily-visits'), [
    'name-unusable',
    L.visits,
    'daily-visits',
  ]);
  reports('so are columns that differ only in case', (r) => off(r).replace(L.visits, 'name: loans', 'name: Week'), [
    'name-unusable',
    L.visits,
    'name: Week',
    'only in case',
  ]);
  reports('a key must spell its column exactly', (r) => off(r).replace(L.visits, 'name: week', 'name: Week'), [
    'unknown-column',
    L.visits,
    '- week',
  ]);
});

describe('a rule from a plugin', () => {
  const described = {
    id: 'needs-description',
    severity: 'error',
    scope: 'product',
    lowerable: true,
    failsWhen: 'A product has no description.',
    why: 'Readers choose by it.',
    fix: 'Add one.',
    *checkProduct({ product }) {
      if (!product.description) yield { at: product.at.child('name'), cause: 'no description', fix: 'add one' };
    },
  };
  const open = (rule, repo = libraryRepo()) =>
    loadRepo(memoryTree(repo.append(L.root, 'plugins: [house]\n').files), {
      builtIn: BUILT_IN,
      load: () => ({ rules: [rule] }),
    });

  test.each([
    ['product', 1, 0],
    ['both', 1, 2],
    ['repo', 0, 2],
  ])('of scope %s is reported by the tasks of that scope', (scope, ofProduct, ofAggregate) => {
    const repo = open({ ...described, scope });
    expect([validateProduct(repo, 'sa_loans').length, validateAggregate(repo).length]).toEqual([
      ofProduct,
      ofAggregate,
    ]);
    expect(validateRepo(repo).map(({ message }) => message)).toEqual([
      'no description; add one',
      'no description; add one',
    ]);
  });

  test('can be switched off', () => {
    expect(validateRepo(open(described, choose(libraryRepo(), 'needs-description: off')))).toEqual([]);
  });

  test.each([{ scope: 'products' }, { severity: 'fatal' }, { checkProduct: undefined }])(
    'that would never fail is refused: %j',
    (mistake) => {
      expect(validateRepo(open({ ...described, ...mistake }))).toMatchObject([{ rule: 'plugin-unknown' }]);
    },
  );
});

describe('a problem as data', () => {
  const reported = (repo) => reportOf(repo.problems(), 2).problems;

  test('has its end, and the fix apart from the cause', () => {
    expect(reported(libraryRepo().replace(L.usageInput, 'from: sa_loans', 'from: sa_loans\n"a; b": 1'))).toMatchObject([
      { line: 3, end_line: 3, end_column: 7, cause: "unknown key 'a; b'", fix: expect.stringMatching(/^remove it/) },
    ]);
  });

  test('names related places', () => {
    expect(
      reported(
        libraryRepo().replace(L.scans, 'name: scans', 'name: loans').replace(L.loans, '  needs:\n    - scans\n', ''),
      ),
    ).toMatchObject([
      { rule: 'table-duplicate', file: L.loans, related: [{ file: L.scans, line: 2, column: 1, end_column: 12 }] },
    ]);
  });

  test.each(['\n', '\r\n'])('has the written column inside a flow list that spans lines', (lineEnd) => {
    const port = ['schema_version: 1', 'access:', '  readers: [', '  public, public,', 'public', ']', ''].join(lineEnd);
    const places = reported(libraryRepo().write(L.usagePort, port)).map(({ line, column, end_column }) => [
      line,
      column,
      end_column,
    ]);
    expect(places).toEqual([
      [4, 3, 9],
      [4, 11, 17],
      [5, 1, 7],
    ]);
  });
});
