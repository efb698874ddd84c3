import { describe, expect, test } from 'vitest';
import { formatDiff } from '#changes';
import { LIBRARY, type TestRepo } from '#core/testing';
import { diffOf, idsOf } from './git-repo.js';
import { library } from './library.js';
import { deprecating, modelled, using, VISITS_MODEL, withoutColumn } from './modelled.js';

const kinds = (before: TestRepo, after: TestRepo) => diffOf(before, after).changes.map(({ kind }) => kind);
const dated = (date?: string) => (date ? deprecating(library(), 'state', date) : library());
const notice = (repo: TestRepo, period: string) =>
  repo.append(LIBRARY.root, `conventions: { deprecation_notice: ${period} }\n`);

describe('on 2030-06-15', () => {
  test.each([
    [undefined, '2020-01-01', 'notice-too-short'],
    [undefined, '2030-07-14', 'notice-too-short'],
    [undefined, '2030-07-15', 'deprecation-changed'],
    ['2031-01-01', '2030-07-14', 'notice-too-short'],
    ['2031-01-01', '2030-07-15', 'deprecation-changed'],
    ['2030-06-01', '2030-06-20', 'deprecation-changed'],
    ['2030-06-20', undefined, 'deprecation-changed'],
  ])('a date that goes from %s to %s is %s', (before, after, kind) => {
    expect(kinds(dated(before), dated(after))).toEqual([kind]);
  });

  test("a table's date needs notice too, and then covers its columns", () => {
    const leaving = (repo: TestRepo) => repo.append(LIBRARY.loans, 'deprecated: 2030-06-20\n');
    expect(kinds(library(), leaving(library()))).toEqual(['notice-too-short']);
    expect(kinds(leaving(library()), leaving(dated('2030-06-20')))).toEqual(['deprecation-changed']);
  });

  test('the notice is a setting, and a change that shortens it is held to the old one', () => {
    expect(kinds(notice(library(), '7d'), notice(dated('2030-06-22'), '7d'))).toEqual(['deprecation-changed']);
    expect(diffOf(library(), notice(dated('2030-06-22'), '7d')).changes).toMatchObject([
      { kind: 'notice-too-short', notes: ['readers get 30d of notice, so the date must be 2030-07-15 or later'] },
    ]);
  });
});

test('a deprecation names its successor and those who have to move', () => {
  const after = deprecating(modelled(), 'loan_id', '2031-01-01\n    replaced_by: state');
  expect(formatDiff(diffOf(modelled(), after))).toMatch(
    /safe: .* may go from 2031-01-01; its successor is 'state' \[deprecation-changed\]\n {4}read by: agg_usage /,
  );
});

describe('a column whose date has come', () => {
  const removing = (repo: () => TestRepo, edit = (after: TestRepo) => after) =>
    diffOf(deprecating(repo(), 'loan_id', '2030-01-01'), edit(withoutColumn(repo(), 'loan_id'))).changes;

  test.each([
    ['a model', modelled],
    ['`uses`', () => using(library(), 'loan_id')],
  ])('cannot go while %s names it', (_, repo) => {
    expect(removing(repo)).toMatchObject([
      {
        kind: 'column-removed',
        message: "the column 'sa_loans.loans.loan_id' was removed, and is still used by 'agg_usage'",
      },
    ]);
  });

  test('can go with its last use, or where its use is only assumed', () => {
    const moved = (after: TestRepo) => after.replace(VISITS_MODEL, 'loan_id', '*');
    expect([...removing(modelled, moved), ...removing(library)].map(({ kind }) => kind)).toEqual([
      'deprecated-removed',
      'deprecated-removed',
    ]);
  });
});

test.each([
  ['table', LIBRARY.loans],
  ['product', LIBRARY.loansDir],
])('a %s whose date has come cannot go while a model reads it', (level, path) => {
  const before = modelled().append(LIBRARY.loans, 'deprecated: 2030-01-01\n');
  expect(kinds(before, modelled().remove(path))).toEqual([`${level}-removed`]);
});

test('a product can go on its date together with its last reader', () => {
  const before = modelled().append(LIBRARY.loans, 'deprecated: 2030-01-01\n');
  const after = modelled().remove(LIBRARY.loansDir).remove(LIBRARY.usageDir);
  expect(idsOf(diffOf(before, after))).toEqual(['product-removed:agg_usage', 'deprecated-removed:sa_loans:product']);
});
