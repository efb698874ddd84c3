import { chooseFrom, DpbError, type FileTree, quoted, type Repo } from '#core';
import { Draft, type Proposal } from '../draft.js';
import { contractFile, filled } from '../yaml-text.js';
import { addDbtProject } from './dbt-project.js';
import { addEditorSettings } from './editor.js';
import { addIgnoreEntries } from './ignore.js';
import { addNxPlugin } from './nx.js';
import { addWorkflow } from './workflow.js';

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
  if (!draft.has('datapatchbay.yml')) {
    const { warehouse, orchestrator } = options;
    draft.createIfAbsent('datapatchbay.yaml', ROOT_COMMENT + contractFile(filled({ warehouse, orchestrator })));
  }
  const repo = draft.open();
  checkChoices(draft, repo, options);
  const { productsDir, outputDir } = repo.root;
  // Git keeps no empty folder, and Nx needs this one for the project that is rooted there.
  if (!draft.has(productsDir.value)) draft.create(`${productsDir.value}/.gitkeep`, '');
  const output = outputDir.value === '.' ? [] : [`/${outputDir.value.replace(/[*?[\\]/g, '\\$&')}/`];
  addIgnoreEntries(draft, ['node_modules/', '/.nx/', ...output, '__pycache__/', '*.duckdb', '*.duckdb.wal']);
  addEditorSettings(draft, repo.root);
  addNxPlugin(draft);
  if (options.dbt) addDbtProject(draft, rootDir);
  if (options.github) addWorkflow(draft, repo.root);
  return draft.propose();
}
