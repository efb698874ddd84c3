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

/** Where dbt looks for each kind of file, unless `<kind>-paths` says otherwise. */
const DEFAULT_PATHS = {
  model: 'models',
  seed: 'seeds',
  test: 'tests',
  macro: 'macros',
  snapshot: 'snapshots',
  analysis: 'analyses',
};
export type PathKind = keyof typeof DEFAULT_PATHS;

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
export function pathsUnder(keys: ValueMap, key: string): string[] | undefined {
  const value = keys[key] ?? undefined;
  if (value === undefined) return undefined;
  return (isValueList(value) ? value : [value]).filter((entry) => entry !== null && !isValueMap(entry)).map(String);
}

/** The folders in which dbt looks for a kind of file, normalised. */
export function pathsOf(keys: ValueMap, kind: PathKind): string[] {
  return (pathsUnder(keys, `${kind}-paths`) ?? [DEFAULT_PATHS[kind]]).map(normalizePath);
}
