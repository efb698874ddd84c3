import type { Repo } from '#core';
import { manifestFile } from './manifest/graph.js';
import { PROJECT_FILE, pathsOf, projectOf } from './project/project.js';

/** The files and folders outside the products' own that the dbt rules read. */
export function dbtInputs(repo: Repo): string[] {
  const project = projectOf(repo);
  return [PROJECT_FILE, manifestFile(repo), ...(project.state === 'read' ? pathsOf(project.keys, 'macro') : [])];
}
