import { posix } from 'node:path';
import { parse } from 'yaml';
import { diskTree, joinPath, normalizePath } from '#core';
import { DBT_PROJECT } from '#integrations';
import type { Draft, Proposal } from '../draft.js';
import { asName } from '../names.js';
import { readText } from '../text-file.js';
import { flowYaml } from '../yaml-text.js';
import type { OuterCheckout } from './checkout.js';
import { nxWorkspaceOf } from './nx.js';
import { PROFILES } from './profile.js';
import renderWorkflow from './workflow.yml.ejs';

export const WORKFLOW = '.github/workflows/datapatchbay.yml';

/** `run` only starts what is installed: it never fetches a package of that name. */
export const PACKAGE_MANAGERS = [
  { lockfile: 'pnpm-lock.yaml', install: 'corepack enable && pnpm install --frozen-lockfile', run: 'pnpm exec' },
  { lockfile: 'yarn.lock', install: 'corepack enable && yarn install --frozen-lockfile', run: 'yarn run' },
  { lockfile: 'package-lock.json', install: 'npm ci', run: 'npx --no --' },
] as const;

export interface WorkflowValues {
  readonly install: string;
  readonly run: string;
  /** As YAML. */
  readonly profilesDir: string | undefined;
}

/** `folder` is the repo's root, from the top of the checkout. */
export function workflowText(values: WorkflowValues, folder = '.'): string {
  // `hashFiles` takes a pattern from the top of the checkout, in a string of GitHub's own syntax.
  const pattern = (files: string): string =>
    `'${joinPath(folder.replace(/[*?[]/g, '[$&]'), files).replaceAll("'", "''")}'`;
  const path = (file: string): string => flowYaml(posix.join(folder, file));
  return renderWorkflow({ ...values, isInSubfolder: folder !== '.', pattern, path }, String);
}

function valuesFor(draft: Draft, workspace: string): WorkflowValues {
  const { profilesDir } = draft.open().root.dbt;
  const manager =
    PACKAGE_MANAGERS.find(({ lockfile }) => draft.has(joinPath(workspace, lockfile))) ?? PACKAGE_MANAGERS[2];
  // dbt looks beside the project by itself.
  const isElsewhere = profilesDir.level !== 'default' && profilesDir.value !== '.';
  return { ...manager, profilesDir: isElsewhere ? flowYaml(profilesDir.value) : undefined };
}

function noteWhatItNeeds(draft: Draft, file: string, workspace: string): void {
  if (!draft.has(joinPath(workspace, 'node_modules/nx')))
    draft.note(`${file} runs Nx; add nx and @nx/devkit to the devDependencies`);
  if (draft.has(DBT_PROJECT) && !draft.has(PROFILES) && valuesFor(draft, workspace).profilesDir === undefined) {
    draft.note(`\`dbt parse\` in ${file} needs a profile, though no database; give the job a ${PROFILES}`);
  }
}

/** One checkout may hold several repos. `undefined` where this one has its workflow already. */
function freeWorkflowPath({ dir, pathToRoot, pathFromRoot }: OuterCheckout): string | undefined {
  const files = diskTree(dir);
  for (const file of [WORKFLOW, WORKFLOW.replace('.yml', `-${asName(pathToRoot)}.yml`)]) {
    const text = readText(files, file);
    if (text === undefined) return `${pathFromRoot}/${file}`;
    const folders = [...text.matchAll(/working-directory: *(.+)/g)].map(([, folder = '']) => String(parse(folder)));
    if (folders.map(normalizePath).includes(pathToRoot)) break;
  }
  return undefined;
}

/** The draft's proposal, with a workflow at the top of the checkout, which is the only place where GitHub looks. */
export function proposeWithWorkflow(draft: Draft, checkout: OuterCheckout | undefined): Proposal {
  const path = checkout ? freeWorkflowPath(checkout) : draft.has(WORKFLOW) ? undefined : WORKFLOW;
  if (path === undefined) return draft.propose();
  const workspace = nxWorkspaceOf(draft, checkout) ?? '.';
  noteWhatItNeeds(draft, path, workspace);
  const workflow = {
    path,
    text: workflowText(valuesFor(draft, workspace), checkout?.pathToRoot),
    handWritten: true as const,
  };
  const { changes, created, ...rest } = draft.propose();
  return {
    ...rest,
    changes: { ...changes, write: [...changes.write, workflow] },
    created: [...created, path],
    alsoInside: checkout?.dir,
  };
}
