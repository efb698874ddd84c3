import { posix } from 'node:path';
import { chooseFrom, DpbError, formatProblem, isError, normalizePath, quoted, type Repo, type Warehouse } from '#core';
import { workInEnvironment } from '../../chosen-environment.js';
import type { CommonOptions } from '../../command.js';
import type { EnvironmentFlags } from '../../environment.js';
import { print, printJson, tell } from '../../output.js';

export type RetireFlags = CommonOptions & EnvironmentFlags;

function folderOf(argument: string): string {
  const folder = posix.basename(normalizePath(argument));
  if (/^\.*$|\p{Cc}/u.test(folder)) {
    throw new DpbError(`${quoted(argument)} names no folder; give the one that the product had, such as sa_old_orders`);
  }
  return folder;
}

function warehouseOf({ rootProblems, root, registry }: Repo): Warehouse {
  const name = root.warehouse.value;
  const errors = rootProblems.filter(isError);
  const warehouse = registry.warehouses.get(name);
  if (errors.length === 0 && warehouse) return warehouse;
  const reason =
    errors.map(formatProblem).join('\n') ||
    `${root.file} names the warehouse ${quoted(name)}; ${chooseFrom(name, registry.warehouses.keys())}`;
  throw new DpbError(`cannot tell which SQL to write:\n${reason}`);
}

export function runRetire(argument: string, flags: RetireFlags): void {
  const { repo } = workInEnvironment('Reading', flags, (snapshot) => snapshot);
  const folder = folderOf(argument);
  const warehouse = warehouseOf(repo);
  const sql = warehouse.retire(folder, repo.root.stateSchema.value);
  const dir = repo.product(folder)?.dir;
  const warnings = dir ? [`${dir} still exists; delete it and its pipeline, or its next run publishes it again`] : [];
  if (flags.json) {
    printJson({ ok: true, product: folder, warehouse: warehouse.name, sql, warnings });
    return;
  }
  for (const warning of warnings) tell(`warning: ${warning}`);
  print(sql);
}
