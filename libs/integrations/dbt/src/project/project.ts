import {
  isValueList,
  isValueMap,
  normalizePath,
  type Problem,
  perRepo,
  readYaml,
  type Site,
  type ValueMap,
} from '#core';

export const PROJECT_FILE = 'dbt_project.yml';

export interface Project {
  readonly state: 'read';
  readonly keys: ValueMap;
  readonly at: Site;
}

type ProjectFile =
  Project | { readonly state: 'missing' } | { readonly state: 'unreadable'; readonly problem: Problem };

export const projectOf = perRepo('dbt-project', ({ files }): ProjectFile => {
  if (files.read(PROJECT_FILE, 0) === undefined) return { state: 'missing' };
  const read = readYaml(files, PROJECT_FILE);
  if ('problem' in read) return { state: 'unreadable', problem: read.problem };
  return { state: 'read', keys: read.value, at: read.at };
});

/** The folders under a key such as `model-paths`, as written; `undefined` where dbt's default holds. */
export function pathsUnder({ keys }: Project, key: string): string[] | undefined {
  const value = keys[key] ?? undefined;
  if (value === undefined) return undefined;
  return (isValueList(value) ? value : [value]).filter((entry) => entry !== null && !isValueMap(entry)).map(String);
}

export function macroFolders(project: Project): string[] {
  return (pathsUnder(project, 'macro-paths') ?? ['macros']).map(normalizePath);
}
