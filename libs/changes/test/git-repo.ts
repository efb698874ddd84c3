import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { type Diff, diffRepo } from '#changes';
import { scratchDir, type TestRepo } from '#core/testing';
import { lineageOf, openRepo } from '#integrations';

export const TODAY = '2030-06-15';

const ISOLATED = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
};

export function git(cwd: string, args: string[], input?: string) {
  const env = { PATH: process.env.PATH, ...ISOLATED };
  return execFileSync('git', args, { cwd, env, input, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A real git repository on the branch `main`, with the datapatchbay repo at its top or in a subfolder. */
export class GitRepo {
  readonly top = scratchDir();
  readonly dir: string;

  constructor(subfolder = '.', ...initOptions: string[]) {
    this.dir = path.join(this.top, subfolder);
    mkdirSync(this.dir, { recursive: true });
    this.git('init', '--quiet', '--initial-branch=main', ...initOptions);
  }

  git(...args: string[]) {
    return git(this.top, args);
  }

  /** Makes the working tree hold just these files. */
  save(repo: TestRepo) {
    for (const name of readdirSync(this.dir))
      if (name !== '.git') rmSync(path.join(this.dir, name), { recursive: true });
    repo.toDisk(this.dir);
    return this;
  }

  commit(repo?: TestRepo) {
    if (repo) this.save(repo);
    this.git('add', '--all');
    this.git('commit', '--quiet', '--allow-empty', '--message=A change');
    return this;
  }

  diff(base = 'main') {
    return diffRepo(this.dir, openRepo(this.dir), lineageOf, { base, today: TODAY });
  }
}

export function diffOf(before: TestRepo, after: TestRepo) {
  return new GitRepo().commit(before).save(after).diff();
}

export const idsOf = ({ changes }: Diff) => changes.map(({ id }) => id);

/** Each problem as `file:line severity rule`. */
export const problemsOf = ({ problems }: Diff) =>
  problems.map(({ file, line, severity, rule }) => `${file}:${line} ${severity} ${rule}`);
