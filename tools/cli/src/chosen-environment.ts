import { chooseFrom, DpbError, quoted, type Repo } from '#core';
import type { Snapshot } from '#workspace';
import type { CacheFlags } from './command.js';
import type { EnvironmentFlags } from './environment.js';
import { workOnRepo } from './progress/index.js';

/** Refuses a name that the root file lacks. A root file with errors is left for the command to report. */
function requireEnvironment({ root, usable }: Repo, name: string | undefined): void {
  if (name === undefined || !usable || root.environment !== undefined) return;
  const names = root.environments.map((environment) => environment.name);
  const fix =
    names.length > 0 ? chooseFrom(name, names) : "add it under 'environments', or leave out --env and DPB_ENV";
  throw new DpbError(`${root.file} has no environment ${quoted(name)}; ${fix}`);
}

/** Works on the repo as the environment of `--env` or `DPB_ENV` sees it. An empty name is none. */
export function workInEnvironment<T>(
  label: string,
  flags: CacheFlags & EnvironmentFlags,
  work: (snapshot: Snapshot) => T,
): T {
  const environment = flags.env || undefined;
  const checked = (snapshot: Snapshot): T => {
    requireEnvironment(snapshot.repo, environment);
    return work(snapshot);
  };
  return workOnRepo(label, checked, { ...flags, environment });
}
