import { readFileSync } from 'node:fs';
import {
  countProblems,
  DpbError,
  decodeText,
  generationBlockers,
  messageOf,
  quoted,
  type RolesRequest,
  reportOf,
  rolesRequest,
} from '#core';
import { workInEnvironment } from '../../chosen-environment.js';
import { type CommonOptions, EXIT } from '../../command.js';
import type { EnvironmentFlags } from '../../environment.js';
import { tellProblems } from '../../formats/text.js';
import { print, printJson } from '../../output.js';

export interface RolesFlags extends CommonOptions, EnvironmentFlags {
  readonly platform: string;
  readonly catalog?: string;
  readonly merge?: string;
}

function readOwnRules(file: string | undefined): RolesRequest['merge'] {
  if (file === undefined) return undefined;
  try {
    return { file, text: decodeText(readFileSync(file)) ?? '' };
  } catch (cause) {
    throw new DpbError(`cannot read the rules file ${quoted(file)}: ${messageOf(cause)}`);
  }
}

export function runRoles(flags: RolesFlags): void {
  const { repo, blockers } = workInEnvironment('Checking', flags, ({ repo }) => ({
    repo,
    blockers: generationBlockers(repo),
  }));
  if (blockers.length > 0) {
    process.exitCode = EXIT.problems;
    if (flags.json) printJson(reportOf(blockers, repo.folders.length));
    else tellProblems(blockers, `${countProblems(blockers)}; the roles cannot be told until they are put right`);
    return;
  }
  const name = repo.root.warehouse.value;
  const options = { catalog: flags.catalog, merge: readOwnRules(flags.merge) };
  const sql = repo.registry.warehouses.get(name)?.roles?.(rolesRequest(repo, flags.platform, options));
  if (sql === undefined) throw new DpbError(`the warehouse ${quoted(name)} does not say how to set up its roles`);
  if (flags.json) printJson({ ok: true, warehouse: name, platform: flags.platform, sql });
  else print(sql);
}
