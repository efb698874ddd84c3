import { chooseFrom, DpbError, quoted, type Repo } from '#core';

/** Refuses a name that the root file lacks. A root file with errors is left for the command to report. */
export function requireEnvironment({ root, usable }: Repo, name: string | undefined): void {
  if (name === undefined || !usable || root.environment !== undefined) return;
  const names = root.environments.map((environment) => environment.name);
  const fix = names.length > 0 ? chooseFrom(name, names) : "add it under 'environments', or leave out --env and DPB_ENV";
  throw new DpbError(`${root.file} has no environment ${quoted(name)}; ${fix}`);
}
