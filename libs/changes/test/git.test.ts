import { createHash } from 'node:crypto';
import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { dpb, LIBRARY, scratchDir } from '#core/testing';
import { GitRepo, git, idsOf } from './git-repo.js';
import { library, withoutState } from './library.js';

const STATE_REMOVED = ['column-removed:sa_loans.loans.state'];

function run(cwd: string, args: string[], env: Record<string, string> = {}) {
  const { status, stdout, stderr } = dpb(cwd, ['diff', '--json', ...args], {
    env: { ...process.env, NX_BASE: '', ...env },
  });
  return { status, stderr, ...JSON.parse(stdout) };
}

/** The state column is dropped in a commit on the branch `work`. */
function branched(subfolder?: string) {
  const repo = new GitRepo(subfolder).commit(library());
  repo.git('switch', '--quiet', '--create', 'work');
  return repo.commit(withoutState());
}

test('from a folder of a repo that is in a subfolder of the git repository', () => {
  const repo = branched('data [eü]/*');
  const report = run(path.join(repo.dir, LIBRARY.usageDir), ['--base', 'main']);
  expect(report).toMatchObject({ status: 1, changes: [{ id: STATE_REMOVED[0], file: LIBRARY.loans, line: 3 }] });
});

test('from a git hook, which sets GIT_DIR', () => {
  const repo = branched('platform');
  expect(idsOf(run(repo.dir, ['--base', 'main'], { GIT_DIR: path.join(repo.top, '.git') }))).toEqual(STATE_REMOVED);
});

test('with a base 1,000 commits back', () => {
  const repo = branched();
  const commits = Array.from({ length: 999 }, (_, index) => {
    const from = index === 0 ? 'from refs/heads/work^0\n' : '';
    return `commit refs/heads/work\ncommitter Test <test@example.com> ${2e9 + index} +0000\ndata 0\n${from}\n`;
  });
  git(repo.top, ['fast-import', '--quiet'], commits.join(''));
  const diff = repo.diff('HEAD~1000');
  expect(diff.base.commit).toBe(repo.git('rev-parse', 'main'));
  expect(idsOf(diff)).toEqual(STATE_REMOVED);
});

test('on a detached head, and in a second worktree', () => {
  const repo = branched();
  repo.git('switch', '--quiet', '--detach');
  expect(idsOf(run(repo.dir, []))).toEqual(STATE_REMOVED);
  const second = path.join(scratchDir(), 'second');
  repo.git('worktree', 'add', '--quiet', '--detach', second);
  expect(idsOf(run(second, []))).toEqual(STATE_REMOVED);
});

test("against the merge base, so that later work on the base is not this change's", () => {
  const repo = branched();
  repo.git('switch', '--quiet', 'main');
  repo.commit(library().append(LIBRARY.loansPort, '    - auditors\n')).git('switch', '--quiet', 'work');
  expect(idsOf(repo.diff())).toEqual(STATE_REMOVED);
});

test('the base is --base, then NX_BASE, then the default branch of the remote', () => {
  const origin = branched();
  origin.git('branch', '--move', 'main', 'trunk');
  origin.git('switch', '--quiet', 'trunk');
  const clone = scratchDir();
  git(clone, ['clone', '--quiet', origin.top, '.']);
  git(clone, ['switch', '--quiet', '--create', 'main', 'origin/work']);
  expect(run(clone, [])).toMatchObject({ status: 1, base: { ref: 'origin/trunk' } });
  expect(run(clone, [], { NX_BASE: 'HEAD' })).toMatchObject({ status: 0, base: { ref: 'HEAD' } });
  expect(run(clone, ['--base', 'trunk'], { NX_BASE: 'HEAD' })).toMatchObject({ status: 1, base: { ref: 'trunk' } });
  expect(run(clone, ['--base', 'work'])).toMatchObject({
    status: 2,
    error: expect.stringContaining("mean 'origin/work'?"),
  });
});

function snapshot(dir: string) {
  return readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => {
    const stats = statSync(path.join(dir, name));
    const content = stats.isFile() ? readFileSync(path.join(dir, name)) : '';
    return `${name} ${stats.mtimeMs} ${createHash('sha1').update(content).digest('hex')}`;
  });
}

test('without the cache, nothing is written, to the working tree, the index or the rest of .git', () => {
  const repo = branched().save(library().replace(LIBRARY.loans, 'integer', 'text'));
  repo.git('add', LIBRARY.loans);
  // A file that only looks changed is what makes git refresh its index.
  repo.save(withoutState().write('untracked.txt', 'a'));
  utimesSync(path.join(repo.dir, LIBRARY.visits), 1e9, 1e9);
  const before = snapshot(repo.top);
  expect(idsOf(run(repo.dir, ['--base', 'main', '--no-cache']))).toEqual(STATE_REMOVED);
  expect(snapshot(repo.top)).toEqual(before);
});

test('a ref that starts with a dash is no option', () => {
  const repo = branched();
  for (const ref of ['--output=written', '--all', '-h', '^main']) {
    expect(() => repo.diff(ref)).toThrow(`the base '${ref}' is no commit of this clone`);
  }
  expect(run(repo.dir, [], { NX_BASE: '--output=written' }).status).toBe(2);
  expect(run(repo.dir, ['--base=--help']).status).toBe(2);
  expect(existsSync(path.join(repo.dir, 'written'))).toBe(false);
});

test('a base that git cannot tell is exit 2, with the fix', () => {
  const repo = branched();
  const refused = (cwd: string, base: string, fix: string) => {
    const { status, stderr } = run(cwd, ['--base', base]);
    expect([status, stderr.trim().split('\n')]).toEqual([2, [expect.stringContaining(fix)]]);
  };
  for (const ref of [
    'nowhere',
    '',
    'main..work',
    'main:datapatchbay.yaml',
    'main@{99}',
    'main@{upstream}',
    '0'.repeat(40),
  ]) {
    refused(repo.dir, ref, 'git fetch origin');
  }
  const shallow = scratchDir();
  git(shallow, ['clone', '--quiet', '--depth=1', `file://${repo.top}`, '.']);
  refused(shallow, 'HEAD', 'git fetch --unshallow');
  refused(library().toDisk(), 'main', 'git init');
  refused(new GitRepo().save(library()).dir, 'main', 'commit first');
  repo.git('checkout', '--quiet', '--orphan', 'apart');
  refused(repo.commit().dir, 'main', 'share no history');
  expect(run(repo.dir, [], { PATH: scratchDir() }).error).toContain('git is not on the PATH');
});

test('a change that git overlooks is found', () => {
  const repo = new GitRepo().commit(library());
  repo.git('update-index', '--assume-unchanged', LIBRARY.loans);
  expect(idsOf(repo.save(withoutState()).diff())).toEqual(STATE_REMOVED);
});

test('in a repository with SHA-256 ids', () => {
  const repo = new GitRepo('.', '--object-format=sha256').commit(library());
  expect(idsOf(repo.save(withoutState()).diff())).toEqual(STATE_REMOVED);
});

test('a repo that moved to another folder is compared with its old self', () => {
  const repo = new GitRepo('platform');
  library().toDisk(path.join(repo.top, 'analytics'));
  repo.commit().git('rm', '--quiet', '-r', 'analytics');
  expect(repo.save(withoutState()).diff()).toMatchObject({ problems: [], changes: [{ id: STATE_REMOVED[0] }] });
});

test('a product that is linked from elsewhere in git is followed there', () => {
  const repo = new GitRepo('platform').save(library());
  renameSync(path.join(repo.dir, LIBRARY.loansDir), path.join(repo.top, 'lending'));
  symlinkSync('../../lending', path.join(repo.dir, LIBRARY.loansDir));
  symlinkSync('loop', path.join(repo.dir, 'loop'));
  repo.commit();
  writeFileSync(path.join(repo.dir, LIBRARY.loans), withoutState().read(LIBRARY.loans));
  expect(repo.diff()).toMatchObject({ problems: [], changes: [{ id: STATE_REMOVED[0] }] });
});
