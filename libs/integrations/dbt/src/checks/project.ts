import { allowingGenerate, listed, type Problem, problem, type Repo, startOf } from '#core';
import type { DbtFolder } from '../folders.js';
import { missingSchemaMacro, SCHEMA_MACRO } from '../project/macros.js';
import { managedPaths } from '../project/paths.js';
import { PROJECT_FILE, type Project, projectOf } from '../project/project.js';
import { DBT_RULES } from '../rules.js';

function checkPaths(repo: Repo, project: Project, folder: DbtFolder): Problem[] {
  const { key, listed: present, wanted } = managedPaths(repo, project, folder);
  const without = (paths: readonly string[], others: ReadonlySet<string>): string[] =>
    paths.filter((path) => !others.has(path));
  const missing = without(wanted, new Set(present));
  const surplus = without(present, new Set(wanted));
  const faults = [
    ...(missing.length > 0 ? [`lacks ${listed(missing)}`] : []),
    ...(surplus.length > 0 ? [`keeps ${listed(surplus)}, where no product has dbt tables`] : []),
  ];
  if (faults.length === 0) return [];
  const where = Object.hasOwn(project.keys, key) ? project.at.child(key) : startOf(PROJECT_FILE);
  return [allowingGenerate(problem(DBT_RULES.paths, where, `'${key}' ${faults.join(', and ')}; run \`dpb generate\``))];
}

function checkSchemaMacro({ files }: Repo, project: Project): Problem[] {
  const file = missingSchemaMacro(files, project.keys);
  if (file === undefined) return [];
  const macro = SCHEMA_MACRO.slice(SCHEMA_MACRO.indexOf('{%')).replace(/\s+/g, ' ').trim();
  const message =
    "no macro overrides generate_schema_name, so dbt would put the target's schema in front of each private schema; " +
    `save this as ${file}: ${macro}`;
  return [problem(DBT_RULES.schemaMacro, startOf(PROJECT_FILE), message)];
}

/** Without dbt tables, the project may be none of dpb's business; only paths left behind are. */
export function checkProject(repo: Repo, hasDbtTables: boolean): Problem[] {
  const project = projectOf(repo);
  if (project.state === 'read') {
    return [
      ...checkPaths(repo, project, 'models'),
      ...checkPaths(repo, project, 'tests'),
      ...(hasDbtTables ? checkSchemaMacro(repo, project) : []),
    ];
  }
  if (!hasDbtTables) return [];
  if (project.state === 'unreadable') return [project.problem];
  const message =
    `there are dbt tables, but no ${PROJECT_FILE} at the repo's root; ` +
    "create it with a 'name' and a 'profile', then run `dpb generate`";
  return [problem(DBT_RULES.projectMissing, startOf(PROJECT_FILE), message)];
}
