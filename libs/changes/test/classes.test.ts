import { describe, expect, test } from 'vitest';
import { CHANGE_RULES, type Change } from '#changes';
import { LIBRARY } from '#core/testing';
import { ACCESS } from './cases/access.js';
import { BREAKING } from './cases/breaking.js';
import { NONE, SAFE } from './cases/safe.js';
import { diffOf, idsOf } from './git-repo.js';
import { library, withoutState } from './library.js';

const { loans, loansDir, usageDir } = LIBRARY;

function shown({ class: kind, id, file, line, reach }: Change) {
  const parts = [
    reach.products.map(({ product }) => product),
    reach.roles,
    reach.downstream.map(({ product }) => product),
  ];
  return [
    `${kind} ${id.replace(/\+[\da-f]{8}$/, '+')}`,
    `${file}:${line}`,
    parts.map((part) => part.join(' ')).join(' | '),
  ];
}

describe.each(Object.entries({ breaking: BREAKING, access: ACCESS, safe: SAFE, 'no change': NONE }))(
  '%s',
  (_, cases) => {
    test.each(cases)('%s', (_title, edit, expected, prepare = (repo) => repo) => {
      const after = edit(prepare(library()));
      const diff = diffOf(prepare(library()), after);
      expect(diff.changes.map(shown)).toEqual(
        expected.map(([change, file, text, reach]) => [change, after.at(file, text), reach]),
      );
      expect(diff.ok).toBe(!expected.some(([change]) => change.startsWith('breaking')));
    });
  },
);

test('the cases cover every kind of change that needs no SQL', () => {
  const covered = [...BREAKING, ...ACCESS, ...SAFE].flatMap(([, , expected]) =>
    expected.map(([change]) => change.split(/[ :]/)[1]),
  );
  const kinds = CHANGE_RULES.filter((rule) => !('severity' in rule)).map(({ id }) => id);
  expect(new Set([...covered, 'pii-reached'])).toEqual(new Set(kinds));
});

test('a removed product says what is left to do', () => {
  const [change] = diffOf(library(), library().remove(usageDir)).changes;
  expect(change.notes).toEqual([expect.stringContaining('dpb retire agg_usage')]);
});

test('an id does not change with the line or the name of its file', () => {
  const moved = withoutState()
    .replace(loans, 'columns:', '\n\ncolumns:')
    .move(loans, loans.replace('loans.yaml', 'a.yml'));
  expect(idsOf(diffOf(library(), moved))).toEqual(['column-removed:sa_loans.loans.state']);
});

test('the reach ends on a cycle of products', () => {
  const cyclic = () =>
    library().write(`${loansDir}/inputs/agg_usage/port.yaml`, 'schema_version: 1\nfrom: agg_usage\n');
  const [change] = diffOf(cyclic(), withoutState(cyclic())).changes;
  expect(change.reach.downstream.map(({ product }) => product)).toEqual(['ca_board', 'sa_loans']);
});
