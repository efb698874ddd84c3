import { execFileSync } from 'node:child_process';
import type { ExecutorContext, NxJsonConfiguration, ProjectConfiguration } from '@nx/devkit';
import type { TestRepo } from '#core/testing';
import { projectsOf } from '../../src/graph/projects.js';
import { Runner } from '../../src/tasks/runner.js';

/** The plugin's projects, by name, for a repo that is written to disk. Nx itself is not started. */
export function graphOf(repo: TestRepo, nxJsonConfiguration: NxJsonConfiguration = {}) {
  const dir = repo.toDisk();
  const results = projectsOf(Object.keys(repo.files).sort(), undefined, { workspaceRoot: dir, nxJsonConfiguration });
  const projects = results.flatMap(([, { projects = {} }]) => Object.values(projects) as ProjectConfiguration[]);
  return { dir, projects: Object.fromEntries(projects.map((project) => [project.name, project])) };
}

/** What the aggregate prints once git tracks every file. */
export function aggregateOf(repo: TestRepo, platform = '.') {
  const root = repo.toDisk();
  for (const command of ['init --quiet', 'add --all --force']) execFileSync('git', command.split(' '), { cwd: root });
  return new Runner({ root } as ExecutorContext).run('aggregate', { work: 'aggregate', platform });
}
