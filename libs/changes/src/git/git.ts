import { spawnSync } from 'node:child_process';
import { DpbError, errorCode, messageOf } from '#core';

/** Runs git in one folder. Only commands that write nothing belong here: even `git diff` may rewrite the index. */
export interface Git {
  /** What a command prints. Its failure is a `DpbError`. */
  run(args: readonly string[], input?: string): Buffer;
  /** The line that a command prints; `undefined` where it fails, which is how git says no. */
  ask(...args: string[]): string | undefined;
}

function environment(): NodeJS.ProcessEnv {
  const { GIT_DIR, ...rest } = process.env;
  // A hook gets GIT_DIR alone, with which git takes any subfolder for the top of the checkout.
  return { ...rest, ...(rest.GIT_WORK_TREE ? { GIT_DIR } : {}), GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' };
}

export function gitIn(folder: string): Git {
  const options = { cwd: folder, env: environment(), maxBuffer: Number.POSITIVE_INFINITY };
  const start = (args: readonly string[], input?: string) => {
    const { status, stdout, stderr, error } = spawnSync('git', args, { ...options, input });
    if (errorCode(error) === 'ENOENT') throw new DpbError('git is not on the PATH; install it to compare with a base');
    if (error) throw new DpbError(`cannot run git: ${messageOf(error)}`);
    return { succeeded: status === 0, stdout, complaint: stderr.toString().trim() };
  };
  return {
    run: (args, input) => {
      const { succeeded, stdout, complaint } = start(args, input);
      if (succeeded) return stdout;
      if (complaint.includes('not a git repository')) {
        throw new DpbError(`${folder} is not in a git repository; run this in a clone, or \`git init\` and commit`);
      }
      throw new DpbError(`git ${args[0]} failed: ${complaint.replace(/^fatal: /, '')}`);
    },
    ask: (...args) => {
      const { succeeded, stdout } = start(args);
      return succeeded ? stdout.toString().replace(/\n$/, '') : undefined;
    },
  };
}
