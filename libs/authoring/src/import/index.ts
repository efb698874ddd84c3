import path from 'node:path';
import { DpbError, diskTree, type FileTree, isInside, overlay, type Repo, toPosix } from '#core';
import { DBT_PROJECT, lineageOf, macroFolder, openRepo } from '#integrations';
import { allRelations, type Relation } from '#lineage';
import { readDbtProject } from '../dbt-files.js';
import { Draft, type Proposal } from '../draft.js';
import { addDbtProject } from '../init/dbt-project.js';
import { settledAnswers } from '../product/frame.js';
import type { Answers } from '../product/questions.js';
import { Columns } from '../reshape/columns.js';
import type { Part } from '../reshape/layout.js';
import { withoutOldModels } from '../reshape/pii-readers.js';
import { repoLayout } from '../reshape/repo-layout.js';
import { ResolvedNodes } from '../reshape/resolved-nodes.js';
import { Todo } from '../reshape/todo.js';
import { contractFile } from '../yaml-text.js';
import { requireArtifacts } from './artifacts-check.js';
import { avoidClashes } from './clashes.js';
import { fillProducts } from './fill.js';
import type { Importing } from './importing.js';
import { belongsInTodo, listErrors, listLeftovers } from './leftovers.js';
import { adaptNamingMacros, listOverrides } from './naming-macros.js';
import { isForProduct, type Original, readOriginal } from './original.js';
import { carryProjectFiles } from './packages.js';
import { dropOldPlacement } from './placement.js';
import { addProducts, type ImportedProduct, outlineOf } from './products.js';
import { joinProjects } from './project-file.js';
import { type ImportOptions, requestsOf } from './requests.js';
import { SOURCE_SEEDS, setSourceSeedsAside } from './source-seeds.js';
import { split } from './split.js';
import { keepTestSettings } from './test-settings.js';

export interface ImportProposal extends Proposal {
  readonly products: readonly ImportedProduct[];
}

/** The lineage of the project as it stands. */
function relationsIn({ isRoot, files, manifestFile }: Original, repo: Repo, rootDir: string): readonly Relation[] {
  if (isRoot) return allRelations(lineageOf(repo));
  const rootFile = contractFile({ warehouse: repo.root.warehouse.value, dbt: { manifest: manifestFile } });
  return lineageOf(openRepo(rootDir, overlay(files, new Map([[repo.root.file, rootFile]])))).relationsOf(null);
}

function start(
  rootDir: string,
  files: FileTree,
  projectDir: string,
  projectFiles: FileTree,
): Importing & { readonly columns: Columns } {
  const [draft, todo] = [new Draft(rootDir, files), new Todo()];
  const repo = draft.open();
  const dir = toPosix(path.relative(rootDir, projectDir)) || '.';
  const macros = macroFolder(draft.has(DBT_PROJECT) ? readDbtProject(files) : {});
  const original = readOriginal(
    { files: projectFiles, dir, productsDir: repo.root.productsDir.value, macroFolder: macros },
    todo,
  );
  const { layout, artifacts } = original;
  if (layout.nodes.size === 0)
    throw new DpbError(`the dbt project in ${dir} has no models outside the products, so there is nothing to import`);
  const resolved = new ResolvedNodes(layout, artifacts);
  const columns = new Columns({
    layout,
    resolved,
    artifacts,
    known: new Map(),
    isBeforeContracts: !original.isRoot || repo.folders.length === 0,
    relations: () => relationsIn(original, repo, rootDir),
  });
  if (!original.isRoot) addDbtProject(draft, rootDir);
  return { draft, todo, original, layout, resolved, columns, existing: repoLayout(draft.open()) };
}

/** Makes the original a part of the repo's dbt project. */
function join(importing: Importing): void {
  const { original, layout, existing } = importing;
  const addLostTestSettings = keepTestSettings(layout);
  const hasSourceSeeds = setSourceSeedsAside(importing);
  adaptNamingMacros(importing);
  listOverrides(importing);
  // A repo without models takes the project's name, under which its macros and settings go on working.
  const isNested =
    !original.isRoot && (existing.code.some(({ kind }) => kind === 'model') || existing.project.models !== undefined);
  for (const part of isNested ? [...layout.code, ...layout.entries] : []) {
    if (isInside('tests/fixtures', part.path)) continue;
    if (isForProduct(part) || isInside(SOURCE_SEEDS, part.path))
      part.path = part.path.replace('/', `/${original.name}/`);
  }
  joinProjects(importing, { isNested, hasSourceSeeds });
  addLostTestSettings();
  if (!original.isRoot) avoidClashes(importing);
  carryProjectFiles(importing);
}

function finish(
  importing: ReturnType<typeof start>,
  rootDir: string,
  options: ImportOptions,
  isTodoInProduct: boolean,
): ImportProposal {
  const { draft, original, todo, columns } = importing;
  const requests = requestsOf(importing, options);
  join(importing);
  const staysOutside = (part: Part): boolean => !isForProduct(part) || original.inPlace.has(part.path);
  const graph = split(importing, requests, staysOutside);
  const products = addProducts(importing, requests, graph, options);
  if (original.isRoot) addDbtProject(draft, rootDir);
  dropOldPlacement(importing);
  listLeftovers(importing);
  const work = fillProducts(
    importing,
    columns,
    products.map(({ folder }) => folder),
  );
  listErrors(todo, draft.newErrors(withoutOldModels(work), belongsInTodo));

  const checklist = todo.markdown();
  if (checklist !== '') {
    const file = isTodoInProduct ? `${products[0]?.dir}/TODO.md` : 'TODO.md';
    draft.edit(
      file,
      (text) => `${text && `${text}\n`}# Left to do after the import of ${original.name}\n\n${checklist}`,
    );
    for (const sentence of todo.sentences()) draft.note(sentence);
    draft.note(`${file} lists these points in full`);
  }
  draft.note('then run `dpb generate`, `dbt parse` and `dpb validate`');
  return { ...draft.propose(), products: products.map(({ folder }) => outlineOf(draft.open(), folder)) };
}

/** Makes one or several products of the dbt project in `projectDir`. */
export function importProject(
  rootDir: string,
  files: FileTree,
  options: ImportOptions,
  projectDir: string,
  projectFiles: FileTree = diskTree(projectDir),
): ImportProposal {
  const importing = start(rootDir, files, projectDir, projectFiles);
  requireArtifacts(importing.original);
  return finish(importing, rootDir, options, false);
}

/** Makes one product of a dbt project. Where that has no manifest or catalog, it goes by what the files say. */
export function importDbtProject(
  rootDir: string,
  files: FileTree,
  answers: Answers,
  projectDir: string,
  projectFiles: FileTree = diskTree(projectDir),
): Proposal {
  if (answers.executor && answers.executor !== 'dbt')
    throw new DpbError('a product from a dbt project is built by dbt; leave out --executor');
  settledAnswers(new Draft(rootDir, files).open().root, answers);
  const options = { ...answers, product: [answers.name ?? ''], kind: [answers.kind ?? ''] };
  return finish(start(rootDir, files, projectDir, projectFiles), rootDir, options, true);
}
