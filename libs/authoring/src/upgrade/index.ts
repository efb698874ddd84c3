import { createTwoFilesPatch } from 'diff';
import { type FileTree, generationBlockers } from '#core';
import { DBT_PROJECT } from '#integrations';
import { Draft, type Proposal } from '../draft.js';
import { splice } from '../edit/splice.js';
import { outerCheckout } from '../init/checkout.js';
import { addIgnoreEntries, DBT_IGNORED, ignoredIn } from '../init/ignore.js';
import { addNxPlugin, nxWorkspaceOf } from '../init/nx.js';
import { addGeneratedMacro } from '../init/schema-macros.js';
import { proposeWithWorkflow, WORKFLOW } from '../init/workflow.js';
import { type OutdatedFile, outdatedMacro, outdatedProfile, outdatedWorkflow } from './outdated.js';

/** A change that is left to the user, because the file was edited. */
export interface ManualChange {
  readonly file: string;
  /** A unified diff, from what the release wrote to what is written today. */
  readonly diff: string;
}

export interface Upgrade extends Proposal {
  readonly manual: readonly ManualChange[];
}

function manualChange({ path, released, current }: OutdatedFile): ManualChange {
  const patch = createTwoFilesPatch(path, path, released, current, undefined, undefined, { context: 2 });
  return { file: path, diff: patch.slice(patch.indexOf('--- ')) };
}

function refreshDbtFiles(draft: Draft): void {
  const repo = draft.open();
  if (generationBlockers(repo).length > 0) return;
  // Any one product with dbt tables brings the files of all up to date.
  const product = repo.products.find(({ tables }) => tables.some(({ settings }) => settings.executor.value === 'dbt'));
  if (product) draft.refreshCommittedFiles(product.folder);
}

/** Replaces the files that are still as a release wrote them, and adds what is new. It overwrites no edit. */
export function upgrade(rootDir: string, files: FileTree): Upgrade {
  const draft = new Draft(rootDir, files);
  const repo = draft.open();
  const hasDbt = draft.has(DBT_PROJECT);
  const checkout = outerCheckout(rootDir);
  const outdated = [
    ...(hasDbt ? [outdatedMacro(repo), outdatedProfile(repo)] : []),
    checkout ? undefined : outdatedWorkflow(repo),
  ].filter((file) => file !== undefined);

  for (const { path, current, consequence } of outdated.filter(({ isEdited }) => !isEdited)) {
    draft.edit(path, (text) => splice(text, { start: 0, end: text.length }, current));
    if (consequence) draft.note(consequence);
  }
  addIgnoreEntries(draft, [...ignoredIn(repo), ...(hasDbt ? DBT_IGNORED : [])]);
  const workspace = nxWorkspaceOf(draft, checkout);
  if (workspace !== undefined) addNxPlugin(draft, workspace);
  if (hasDbt) {
    addGeneratedMacro(draft);
    refreshDbtFiles(draft);
  }
  if (draft.propose().changes.write.length > 0) {
    draft.note('run `dpb generate`, and deploy the new pipelines together with these files');
  }

  const manual = outdated.filter(({ isEdited }) => isEdited).map(manualChange);
  if (checkout === undefined || !draft.has(WORKFLOW)) return { ...draft.propose(), manual };
  draft.note(`GitHub never runs ${WORKFLOW} in a subfolder; move your edits to the one at the top, and delete it`);
  return { ...proposeWithWorkflow(draft, checkout), manual };
}
