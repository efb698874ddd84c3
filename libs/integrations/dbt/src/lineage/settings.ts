import {
  isValueList,
  isValueMap,
  normalizePath,
  perRepo,
  type Repo,
  readYaml,
  remembered,
  type Value,
  type ValueMap,
  visibleEntries,
} from '#core';
import { readText } from '../folders.js';
import { type PathKind, PROJECT_FILE, pathsOf, projectOf } from '../project/project.js';

export function projectKeys(repo: Repo): ValueMap {
  const project = projectOf(repo);
  return project.state === 'read' ? project.keys : {};
}

export function mapAt(value: Value | undefined): ValueMap {
  return value !== undefined && isValueMap(value) ? value : {};
}

export function listAt(value: Value | undefined): readonly Value[] {
  return value !== undefined && isValueList(value) ? value : [];
}

/** The `dbt_project.yml` of each installed package. */
export function packageFiles(repo: Repo): string[] {
  const path = projectKeys(repo)['packages-install-path'];
  const folder = typeof path === 'string' ? normalizePath(path) : 'dbt_packages';
  return visibleEntries(repo.files, folder).map(({ name }) => `${folder}/${name}/${PROJECT_FILE}`);
}

const packageVars = perRepo('dbt-package-vars', (repo, name): ValueMap => {
  for (const file of packageFiles(repo)) {
    const read = repo.files.read(file, 0) === undefined ? undefined : readYaml(repo.files, file);
    if (read && 'value' in read && read.value.name === name) return mapAt(read.value.vars);
  }
  return {};
});

export const VARS_FILE = 'vars.yml';

/** dbt 1.12 takes them from one of two files, and refuses a project with vars in both. `undefined` if they cannot be read. */
const projectVars = perRepo('dbt-project-vars', (repo): ValueMap | undefined => {
  const own = mapAt(projectKeys(repo).vars);
  if (Object.keys(own).length > 0 || !/^[^#\n]*\bvars\b/m.test(readText(repo.files, VARS_FILE) ?? '')) return own;
  const read = readYaml(repo.files, VARS_FILE);
  return 'value' in read ? mapAt(read.value.vars) : undefined;
});

export const areVarsReadable = remembered('dbt-vars-readable', (repo) => projectVars(repo) !== undefined);

/** The value of `<package> <var>` for the nodes of that package, as a list of one or none. */
export const varNamed = remembered('dbt-var', (repo, key): Value[] => {
  const [inPackage = '', name = ''] = key.split(/ (.*)/s);
  const keys = projectKeys(repo);
  const levels = [projectVars(repo) ?? {}, ...(inPackage === keys.name ? [] : [packageVars(repo, inPackage)])];
  const found = levels.flatMap((vars) => [mapAt(vars[inPackage]), vars]).find((vars) => Object.hasOwn(vars, name));
  return found ? [found[name] ?? null] : [];
});

/** The packages in which `adapter.dispatch` looks for a namespace's macros, if the project says. */
export function searchOrder(repo: Repo, namespace: string): string[] | undefined {
  const entry = listAt(projectKeys(repo).dispatch).find((one) => mapAt(one).macro_namespace === namespace);
  return entry === undefined ? undefined : listAt(mapAt(entry).search_order).map(String);
}

export const macroPaths = remembered('dbt-macro-paths', (repo) => pathsOf(projectKeys(repo), 'macro'));

/** The entries of `<kind>-paths` that are not below the products' folder. */
export function outsidePaths(repo: Repo, kind: PathKind): string[] {
  const { value: productsDir } = repo.root.productsDir;
  return pathsOf(projectKeys(repo), kind).filter((path) => !path.startsWith(`${productsDir}/`));
}
