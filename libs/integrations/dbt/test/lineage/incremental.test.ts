import { beforeEach, expect, test, vi } from 'vitest';
import { memoryTree } from '#core/testing';
import { openWorkspace } from '#workspace';
import { readQuery } from '../../../../lineage/src/sql/read-query.js';
import { editManifest, FILES } from '../support/repo.js';
import { LOANS, MODELS, withHelper, withMacro, withModel } from './support.js';

vi.mock('../../../../lineage/src/sql/read-query.js', { spy: true });
beforeEach(() => void vi.mocked(readQuery).mockClear());

const STAGED = `/* staged */ select {{ tidy('state') }} as handle from ${LOANS}`;

/** Gives the models whose SQL is read after an edit, and the rules that are then broken. */
function after(edit: (repo) => unknown) {
  const repo = withModel("/* visits */ select handle as label from {{ ref('staged') }}");
  withHelper(withHelper(repo, 'staged', STAGED), 'aside', `/* aside */ select loan_id from ${LOANS}`);
  withMacro(repo, 'tidy(x)', 'lower({{ x }})');
  const workspace = openWorkspace('.', { files: memoryTree({ ...repo.files }), resident: true });
  expect(workspace.snapshot().problems()).toEqual([]);
  vi.mocked(readQuery).mockClear();
  const before = { ...repo.files };
  edit(repo);
  workspace.overlay(
    new Map(
      Object.keys(before).flatMap((file) => (before[file] === repo.files[file] ? [] : [[file, repo.read(file)]])),
    ),
  );
  const rules = workspace
    .snapshot()
    .problems()
    .map(({ rule }) => rule);
  const read = vi.mocked(readQuery).mock.calls.flatMap(([sql]) => /\/\* (\w+)/.exec(sql)?.[1] ?? []);
  return { read: read.sort(), rules: rules.filter((rule) => rule !== 'dbt-manifest-stale') };
}

test('an edit that keeps the columns reads that model alone, and still reaches the verdict on its readers', () => {
  expect(after((repo) => repo.replace(`${MODELS}/staged.sql`, 'state', 'phone'))).toEqual({
    read: ['staged'],
    rules: ['pii-leak'],
  });
});

test('a new column reads the models downstream too', () => {
  expect(after((repo) => repo.replace(`${MODELS}/staged.sql`, ' from', ', 1 as one from')).read).toEqual([
    'staged',
    'visits',
  ]);
});

test('an edited macro reads the models that call it', () => {
  expect(after((repo) => withMacro(repo, 'tidy(x)', 'upper({{ x }})')).read).toEqual(['staged']);
});

test('a new parse and a new description read nothing', () => {
  const reparse = (repo) =>
    editManifest(repo, ({ nodes }) => Object.assign(nodes['model.staged'], { raw_code: 'other' }));
  expect(after((repo) => reparse(repo).append(FILES.loans, 'description: Every loan\n')).read).toEqual([]);
});
