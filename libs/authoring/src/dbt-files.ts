import {
  DpbError,
  type FileTree,
  formatProblem,
  isValueList,
  normalizePath,
  readBytes,
  readYaml,
  type ValueMap,
  walkFiles,
} from '#core';
import { jinjaTags } from '#integrations';

export const DBT_PROJECT = 'dbt_project.yml';

const DEFAULT_PATHS = {
  model: 'models',
  seed: 'seeds',
  test: 'tests',
  macro: 'macros',
  snapshot: 'snapshots',
  analysis: 'analyses',
};
export type PathKind = keyof typeof DEFAULT_PATHS;

export function readDbtProject(files: FileTree): ValueMap {
  const read = readYaml(files, DBT_PROJECT);
  if ('problem' in read) throw new DpbError(formatProblem(read.problem));
  return read.value;
}

export function pathsOf(project: ValueMap, kind: PathKind): string[] {
  const written = project[`${kind}-paths`] ?? DEFAULT_PATHS[kind];
  return (isValueList(written) ? written : [written]).map((entry) => normalizePath(String(entry)));
}

/** The macros that a file defines. A generic test `x` is the macro `test_x`. */
export function macroNames(text: string): string[] {
  return jinjaTags(text).flatMap((tag) => {
    const [, kind, name] = /^\{%[-+]?\s*(macro|test|materialization)\s+(\w+)/.exec(tag.text) ?? [];
    return name === undefined ? [] : [kind === 'macro' ? name : `${kind}_${name}`];
  });
}

/** Each macro of a project, with the text of its file. */
export function macrosOf(files: FileTree, project: ValueMap): Map<string, string> {
  const folders = [...pathsOf(project, 'macro'), ...pathsOf(project, 'test').map((folder) => `${folder}/generic`)];
  const texts = folders
    .flatMap((folder) => walkFiles(files, folder))
    .filter((file) => /\.sql$/i.test(file))
    .map((file) => readBytes(files, file)?.toString() ?? '');
  return new Map(texts.flatMap((text) => macroNames(text).map((name) => [name, text] as const)));
}
