import { DpbError, quoted } from '#core';
import type { Git } from './git.js';

/** The commit that the working tree is compared with. */
export interface MergeBase {
  /** As the user gave it, or the default branch. */
  readonly ref: string;
  readonly commit: string;
}

const USUAL_BRANCHES = ['origin/main', 'origin/master', 'main', 'master'];

function commitOf(git: Git, ref: string): string | undefined {
  const parse = (revision: string): string | undefined => git.ask('rev-parse', '--verify', '--quiet', revision);
  // No ref starts with a dash, and git would take it for an option. A caret would make it a negation.
  if (/^[-^]/.test(ref)) return undefined;
  // In two steps, because a suffix would become part of a ref such as `:/message`.
  const object = parse(ref);
  return object && parse(`${object}^{commit}`);
}

function defaultBranch(git: Git): string {
  const ofRemote = git.ask('symbolic-ref', '--quiet', '--short', 'refs/remotes/origin/HEAD');
  const configured = git.ask('config', 'init.defaultBranch');
  const branch = [ofRemote, ...USUAL_BRANCHES, configured].find((ref) => ref && commitOf(git, ref));
  if (branch) return branch;
  throw new DpbError('cannot tell the default branch; name the base with --base or NX_BASE');
}

/** Without `wanted`, the base is `NX_BASE`, then the default branch. */
export function findMergeBase(git: Git, wanted: string | undefined): MergeBase {
  if (git.run(['rev-parse', '--is-shallow-repository']).includes('true')) {
    throw new DpbError(
      'this is a shallow clone, which may lack the merge base; run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub Actions or `GIT_DEPTH: 0` on GitLab',
    );
  }
  const head = commitOf(git, 'HEAD');
  if (head === undefined) throw new DpbError('this branch has no commit yet, so there is no base; commit first');
  const ref = wanted ?? (process.env.NX_BASE || defaultBranch(git));
  const tip = commitOf(git, ref);
  if (tip === undefined) {
    const remote = `origin/${ref}`;
    const fix = commitOf(git, remote)
      ? `did you mean ${quoted(remote)}?`
      : 'fetch it with `git fetch origin`, or name a branch, tag or commit with --base';
    throw new DpbError(`the base ${quoted(ref)} is no commit of this clone; ${fix}`);
  }
  const commit = git.ask('merge-base', tip, head);
  if (commit !== undefined) return { ref, commit };
  throw new DpbError(
    `${quoted(ref)} and HEAD share no history; name the branch that this one started from with --base`,
  );
}
