import { DpbError, type FileTree, quoted } from '#core';
import { Draft, type Proposal } from '../draft.js';
import { findNode, finishInRepo, startInRepo } from './in-repo.js';
import { ownerOf } from './layout.js';
import { mend } from './mend.js';
import { publicTable, publish } from './publish.js';

export interface ExposeOptions {
  /** A model, seed or snapshot. One version of a model is `customers.v2`. */
  readonly model: string;
}

/** Makes a private model a table of its product's output port. */
export function expose(rootDir: string, files: FileTree, { model }: ExposeOptions): Proposal {
  const { work, before } = startInRepo(new Draft(rootDir, files));
  const [, name = model, version] = /^(\w+)\.v(\d.*)$/.exec(model) ?? [];
  const node = findNode(work, name);
  const modelVersion = work.resolved.modelVersion(node, version);
  if (modelVersion === undefined) throw new DpbError(`the model ${quoted(name)} has no version ${version}`);
  const table = publicTable(work, modelVersion);
  if (table) throw new DpbError(`${quoted(model)} is public already, as ${table.port}.${table.name}`);
  if (!modelVersion.isEnabled) throw new DpbError(`${quoted(model)} is disabled; enable it, and run \`dbt parse\``);
  const formerTables = work.layout.tables.length;
  if (publish(work, modelVersion)) mend(work, [ownerOf(node)], before);
  return finishInRepo(work, formerTables);
}
