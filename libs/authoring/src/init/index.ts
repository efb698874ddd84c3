import { chooseFrom, DpbError, type FileTree, quoted, type Repo, ROOT_FILES } from '#core';
import { Draft, type Proposal } from '../draft.js';
import { contractFile, filled } from '../yaml-text.js';
import { outerCheckout } from './checkout.js';
import { addDbtProject } from './dbt-project.js';
import { addEditorSettings } from './editor.js';
import { addIgnoreEntries, ignoredIn } from './ignore.js';
import { addNxPlugin, nxWorkspaceOf } from './nx.js';
import { proposeWithWorkflow } from './workflow.js';

export interface InitOptions {
  readonly dbt?: boolean | undefined;
  readonly github?: boolean | undefined;
  readonly warehouse?: string | undefined;
  readonly orchestrator?: string | undefined;
}

const ROOT_COMMENT = '# The settings of this repo. `dpb config` shows them all, with the defaults.\n';

function checkChoices(draft: Draft, { root, registry }: Repo, options: InitOptions): void {
  for (const key of ['warehouse', 'orchestrator'] as const) {
    const [wanted, known] = [options[key], registry[`${key}s`]];
    if (wanted === undefined) continue;
    if (!known.has(wanted)) throw new DpbError(`unknown ${key} ${quoted(wanted)}; ${chooseFrom(wanted, known.keys())}`);
    if (root[key].value !== wanted)
      draft.note(`${root.file} was kept; to change the ${key}, write \`${key}: ${wanted}\` in it`);
  }
}

/** Makes a folder a repo. It only adds what is missing. */
export function init(rootDir: string, files: FileTree, options: InitOptions = {}): Proposal {
  const draft = new Draft(rootDir, files);
  if (!ROOT_FILES.some((name) => draft.has(name))) {
    const { warehouse, orchestrator } = options;
    draft.create(ROOT_FILES[0], ROOT_COMMENT + contractFile(filled({ warehouse, orchestrator })));
  }
  const repo = draft.open();
  checkChoices(draft, repo, options);
  const { productsDir } = repo.root;
  // Git keeps no empty folder, and both `dpb validate` and Nx look for this one.
  if (!repo.files.list(productsDir.value)?.length) draft.create(`${productsDir.value}/.gitkeep`, '');
  addIgnoreEntries(draft, ignoredIn(repo));
  addEditorSettings(draft, repo.root);
  const checkout = outerCheckout(rootDir);
  addNxPlugin(draft, nxWorkspaceOf(draft, checkout));
  if (options.dbt) addDbtProject(draft, rootDir);
  return options.github ? proposeWithWorkflow(draft, checkout) : draft.propose();
}
