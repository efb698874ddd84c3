import { cpSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { diffSummary } from '#changes';
import { LIBRARY, scratchDir, TestRepo } from '#core/testing';
import { diffOf, GitRepo, idsOf, problemsOf } from './git-repo.js';
import { addPort, library, withoutState } from './library.js';

const { root, loans, loansPort, loansProduct, loansDir, scans, usagePort } = LIBRARY;
const STATE_REMOVED = 'column-removed:sa_loans.loans.state';

describe('the base', () => {
  test('without a repo makes every product new, and shows who gains access', () => {
    const diff = diffOf(new TestRepo({ 'README.md': 'Soon' }), library());
    expect(problemsOf(diff)).toEqual([`${root}:1 warning base-empty`]);
    expect(diff.ok).toBe(true);
    expect(idsOf(diff)).toEqual(
      expect.arrayContaining(['product-added:sa_loans', 'pii-reader-added:sa_loans:front_desk']),
    );
  });

  test('may lack the subfolder altogether', () => {
    const diff = new GitRepo('platform').commit().save(library()).diff();
    expect(problemsOf(diff)).toEqual([`${root}:1 warning base-empty`]);
  });

  test.each([
    ['a table', loans],
    ['a port', loansPort],
    ['a product', loansProduct],
    ['the root', root],
  ])('with a broken file of %s says so, and passes the repair', (_, file) => {
    const diff = diffOf(library().write(file, 'a: [\n'), library());
    expect(diff.problems).toMatchObject([{ file, rule: 'base-unreadable', severity: 'warning' }]);
    expect(diff.changes.filter((change) => change.class !== 'access')).toEqual([]);
    expect(diffSummary(diff)).toContain('1 part of the base could not be compared');
    expect(diff.ok).toBe(true);
  });

  test.each([
    ['broken settings', root, 'warehouse: [\n'],
    ['an invalid setting', root, 'severity: loud\n'],
    ['a plugin that is gone', root, 'plugins: [./gone.js]\n'],
    ['a broken port', loansPort, 'a: [\n'],
    ['an unknown key', loans, 'colour: red\n'],
  ])('with %s is compared as far as it can be read', (_, file, text) => {
    const diff = diffOf(library().append(file, text), withoutState());
    expect(idsOf(diff)).toContain(STATE_REMOVED);
    expect(diff.ok).toBe(false);
  });

  test('with unknown readers shows every reader as gaining access', () => {
    expect(idsOf(diffOf(library().write(usagePort, '['), library()))).toEqual([
      'reader-added:agg_usage:planners',
      'reader-added:agg_usage:dp_ca_board',
    ]);
  });

  test('with a broken table that is now deleted does not pass in silence', () => {
    const diff = diffOf(library().write(loans, '['), library().remove(loans));
    expect(diff.problems).toMatchObject([{ file: loans, rule: 'base-unreadable' }]);
  });

  test('with a product in a submodule says so', () => {
    const repo = new GitRepo().commit(library().remove(loansDir));
    repo.git('update-index', '--add', '--cacheinfo', `160000,${repo.git('rev-parse', 'HEAD')},${loansDir}`);
    repo.git('commit', '--quiet', '--message=A submodule');
    expect(problemsOf(repo.save(withoutState()).diff())).toEqual([`${loansDir}:1 warning base-unreadable`]);
  });

  test('with a product that is linked from outside git says so', () => {
    const [repo, outside] = [new GitRepo().save(library()), scratchDir()];
    cpSync(path.join(repo.dir, loansDir), outside, { recursive: true });
    rmSync(path.join(repo.dir, loansDir), { recursive: true });
    symlinkSync(outside, path.join(repo.dir, loansDir));
    expect(problemsOf(repo.commit().diff())).toEqual([`${loansDir}:1 warning base-unreadable`]);
  });
});

describe('the working tree', () => {
  test.each<[string, string, (repo: TestRepo) => TestRepo]>([
    ['a broken table', 'yaml-syntax', (repo) => repo.write(loans, 'a: [\n')],
    ['broken settings', 'yaml-syntax', (repo) => repo.write(root, 'a: [\n')],
    ['an invalid mark of PII', 'invalid-value', (repo) => repo.replace(loans, 'pii: true', 'pii: maybe')],
    ['a misspelled list of readers', 'unknown-key', (repo) => repo.replace(loansPort, 'pii_readers', 'pii_reader')],
    ['the reader public', 'invalid-value', (repo) => repo.append(loansPort, '    - PUBLIC\n')],
    ['a port without its file', 'file-layout', (repo) => repo.remove(loansPort)],
    [
      'a table described twice',
      'table-duplicate',
      (repo) => withoutState(repo.write(`${loans}.yml`, repo.read(loans))),
    ],
  ])('with %s fails with that problem, and invents no change', (_, rule, edit) => {
    const diff = diffOf(library(), edit(library()));
    expect(diff).toMatchObject({ ok: false, changes: [], problems: [{ rule, severity: 'error' }] });
    expect(diffSummary(diff)).toMatch(/: 1 problem to fix first$/);
  });

  test('still has its other products compared', () => {
    const diff = diffOf(library(), withoutState().write(usagePort, '['));
    expect(idsOf(diff)).toEqual([STATE_REMOVED]);
  });

  test.each<[string, string, (repo: TestRepo) => TestRepo]>([
    [
      'a port that is only taken off the list',
      loansProduct,
      (repo) => repo.replace(loansProduct, '  - sa_loans_extra\n', ''),
    ],
    [
      'a product that is renamed only in its file',
      loansProduct,
      (repo) => repo.replace(loansProduct, 'name: loans', 'name: lent'),
    ],
    ['a broken private table', scans, (repo) => repo.write(scans, '[')],
  ])('with %s does not read as unchanged', (_, file, edit) => {
    const diff = diffOf(addPort(library()), edit(addPort(library())));
    expect(diff.problems).toContainEqual(expect.objectContaining({ file, rule: 'product-invalid' }));
    expect(diffSummary(diff)).toMatch(/: \d invalid files? in the working tree$/);
  });
});
