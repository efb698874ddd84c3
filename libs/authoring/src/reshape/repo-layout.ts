import {
  DpbError,
  type FileTree,
  formatProblem,
  generatedFrom,
  isError,
  isInside,
  isNamed,
  type NamedProduct,
  type Repo,
  readBytes,
  unique,
  walkFiles,
} from '#core';
import { DBT_PROJECT, dbtModelName, pathsOf } from '#integrations';
import { readDbtProject } from '../dbt-files.js';
import { YamlFile } from '../edit/yaml-file.js';
import { readText } from '../text-file.js';
import { addFile, type Code, findNodes, type Layout, NO_PRODUCT, newNode } from './layout.js';

/** dbt passes over the lock files of editors. */
export const isReadByDbt = (file: string): boolean => /(?:^|\/)[^/#~][^/]*\.(?:sql|py|csv|md|ya?ml)$/i.test(file);

export function emptyLayout(files: FileTree): Layout {
  const project = readDbtProject(files);
  const projectFile = new YamlFile(DBT_PROJECT, readText(files, DBT_PROJECT) ?? '');
  return {
    projectName: String(project.name),
    project,
    projectFile,
    code: [],
    entries: [],
    tables: [],
    nodes: new Map(),
    sources: new Map(),
  };
}

function addTables(layout: Layout, repo: Repo, product: NamedProduct): void {
  for (const { name, file, port, isOutput, settings, build } of product.tables) {
    const isDbt = settings.executor.value === 'dbt';
    const node = isDbt
      ? layout.nodes.get(build.model ?? dbtModelName(repo.root, product, name))
      : newNode('table', name);
    if (node === undefined) throw new DpbError(`the table of ${file} has no model; \`dpb validate\` says more`);
    const place = { owner: product.folder, path: file.slice(product.dir.length + 1) };
    node.table = {
      ...place,
      name,
      port: isOutput ? port : undefined,
      file: new YamlFile(file, readText(repo.files, file) ?? ''),
    };
    layout.tables.push(node.table);
    if (isOutput) layout.sources.set(`${port}.${name}`, node);
    if (!isDbt) layout.sources.set(`${product.names.privateSchema}.${name}`, node);
  }
}

/** The hand-written dbt files and the table files of a repo. */
export function repoLayout(repo: Repo): Layout {
  const { files } = repo;
  if (files.resolve(DBT_PROJECT) === undefined)
    throw new DpbError(`this repo has no ${DBT_PROJECT}, and so no dbt models`);
  const unusable = repo.products.filter((product) => !isNamed(product) || !product.complete);
  if (unusable.length > 0) {
    const problems = unusable.flatMap((product) => [...product.layoutProblems, ...product.problems]).filter(isError);
    const folders = unusable.map(({ folder }) => folder).join(', ');
    throw new DpbError(
      [`put ${folders} right first; \`dpb validate\` says how`, ...problems.map(formatProblem)].join('\n'),
    );
  }
  const layout = emptyLayout(files);
  const seen = new Set<string>();
  const add = (kind: Code['kind'], folder: string, owner: string, dir?: string): void => {
    for (const file of walkFiles(files, folder).filter(isReadByDbt)) {
      if (seen.has(file) || generatedFrom(readBytes(files, file) ?? Buffer.of())) continue;
      seen.add(file);
      const path = dir === undefined ? file : file.slice(dir.length + 1);
      const isGenericTest = kind === 'test' && isInside(`${folder}/generic`, file);
      addFile(layout, isGenericTest ? 'macro' : kind, { owner, path }, file, readText(files, file) ?? '');
    }
  };
  const products = repo.products.filter(isNamed);
  const kinds = ['model', 'seed', 'snapshot', 'test'] as const;
  for (const { folder, dir } of products) for (const kind of kinds) add(kind, `${dir}/${kind}s`, folder, dir);
  for (const kind of ['macro', 'model', 'snapshot', 'test', 'analysis'] as const) {
    for (const folder of unique(pathsOf(layout.project, kind)))
      add(kind === 'analysis' ? 'other' : kind, folder, NO_PRODUCT);
  }
  findNodes(layout, ({ owner }) => owner !== NO_PRODUCT);
  for (const product of products) addTables(layout, repo, product);
  return layout;
}
