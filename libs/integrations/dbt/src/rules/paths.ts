import { listed, type Repo, type Rule, startOf, type Violation } from '#core';
import type { DbtFolder } from '../folders.js';
import { managedPaths } from '../project/paths.js';
import { PROJECT_FILE, type Project, projectOf } from '../project/project.js';

function checkPaths(repo: Repo, project: Project, folder: DbtFolder): Violation[] {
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
  const at = Object.hasOwn(project.keys, key) ? project.at.child(key) : startOf(PROJECT_FILE);
  return [{ at, cause: `'${key}' ${faults.join(', and ')}`, fix: 'run `dpb generate`', allowsGenerate: true }];
}

export const paths: Rule = {
  id: 'dbt-paths',
  severity: 'error',
  scope: 'repo',
  failsWhen:
    '`model-paths` or `test-paths` lacks the folder of a product with dbt tables, or keeps that of one without.',
  why: 'dbt sees only the models and tests in those folders.',
  fix: 'Run `dpb generate` and commit `dbt_project.yml`.',
  checkRepo(repo) {
    const project = projectOf(repo);
    return project.state === 'read'
      ? [...checkPaths(repo, project, 'models'), ...checkPaths(repo, project, 'tests')]
      : [];
  },
};
