import path from 'node:path';
import {
  DpbError,
  diskTree,
  type FileTree,
  FORMAT_RULES,
  formatProblem,
  isInside,
  joinPath,
  toPosix,
  unique,
} from '#core';
import { DBT_PROJECT, dbtModelName } from '#integrations';
import { Draft, type Proposal } from '../draft.js';
import { addDbtProject } from '../init/dbt-project.js';
import { asName } from '../names.js';
import { addProductFrame, refuseErrors } from '../product/frame.js';
import type { Answers } from '../product/questions.js';
import { readCatalog } from './catalog.js';
import type { Migration } from './migration.js';
import { addModelsAndSeeds } from './nodes.js';
import { type Remark, readOriginal } from './original.js';
import { Renaming } from './renaming.js';
import { addSharedParts } from './shared.js';
import { addSources } from './sources.js';

function addSingularTests({ draft, product, original, renaming, newName }: Migration): void {
  for (const { kind, file, folders, name, text } of original.code) {
    if (kind === 'test')
      draft.create([product.dir, 'tests', ...folders, `${newName(name)}.sql`].join('/'), renaming.inFile(file, text));
  }
}

function checklist(origin: string, points: readonly string[]): string {
  const intro = `Deal with each point, then run \`dpb generate\`, \`dbt parse\` and \`dpb validate\`, and delete this file.`;
  return `# Left to do after the import of ${origin}\n\n${intro}\n\n${points.map((point) => `- [ ] ${point}\n`).join('')}`;
}

/** A product from the dbt project in `projectDir`, which is only read. Its notes list what did not come along as it was. */
export function importDbtProject(
  rootDir: string,
  files: FileTree,
  answers: Answers,
  projectDir: string,
  projectFiles: FileTree = diskTree(projectDir),
): Proposal {
  if (projectFiles.resolve(DBT_PROJECT) === undefined)
    throw new DpbError(`no ${DBT_PROJECT} in ${projectDir}; name the folder of a dbt project`);
  if (answers.executor && answers.executor !== 'dbt')
    throw new DpbError('a product from a dbt project is built by dbt; leave out --executor');
  const origin = toPosix(path.relative(rootDir, projectDir)) || '.';
  const draft = new Draft(rootDir, files);
  const source = answers.source || 'The sources and seeds of its dbt models';
  const { product, tablesDir } = addProductFrame(draft, { ...answers, executor: 'dbt', source });
  refuseErrors(draft.newErrors());
  addDbtProject(draft, rootDir);
  const { root } = draft.open();

  const points: string[] = [];
  const todo: Remark = (where, text) => points.push(`${where}: ${text}`);
  const remark: Remark = (where, text) => todo(joinPath(origin, where), text);
  const original = readOriginal(projectFiles, origin === '.' ? root.productsDir.value : undefined, remark);
  const newName = (old: string): string => dbtModelName(root, product, asName(old));
  const renamed = (items: readonly { name: string }[]) => new Map(items.map(({ name }) => [name, newName(name)]));
  const nodes = renamed(original.code.filter(({ kind }) => kind === 'model' || kind === 'seed'));
  const sources = renamed(original.declarations.filter(({ section }) => section === 'sources'));
  const renaming = new Renaming(original.name, nodes, sources, remark);
  const migration: Migration = { draft, product, original, renaming, newName, remark, todo };

  addModelsAndSeeds(migration, tablesDir, readCatalog(projectFiles, original, remark));
  addSources(migration);
  addSingularTests(migration);
  addSharedParts(migration, projectFiles);
  if (origin === '.') {
    const config = 'its config for models and seeds, hooks included, also reaches the copies';
    remark(DBT_PROJECT, `the original models are still built until you take their folders out, and ${config}`);
  }
  draft.refreshCommittedFiles(product.folder);
  // The columns without a type are listed already, a table at a time.
  const errors = draft
    .newErrors()
    .filter(({ rule, file }) => rule !== FORMAT_RULES.missingKey.id || !isInside(tablesDir, file));
  const all = unique([...points, ...errors.map(formatProblem)]);
  if (all.length > 0) draft.create(`${product.dir}/TODO.md`, checklist(original.name, all));
  for (const point of all) draft.note(point);
  draft.note('then run `dpb generate`, `dbt parse` and `dpb validate`');
  return draft.propose();
}
