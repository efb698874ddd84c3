import { type Repo, unique } from '#core';
import { IGNORE_FILE } from './folders.js';
import { macroPaths, outsidePaths, packageFiles, VARS_FILE } from './lineage/settings.js';
import { catalogFile } from './lineage/tables.js';
import { manifestFile } from './manifest/graph.js';
import { PROJECT_FILE, projectOf } from './project/project.js';

/** The files and folders outside the products' own that the dbt rules read. */
export function dbtInputs(repo: Repo): string[] {
  const files = [PROJECT_FILE, manifestFile(repo)];
  if (projectOf(repo).state !== 'read') return files;
  const nodes = (['model', 'seed', 'snapshot'] as const).flatMap((kind) => outsidePaths(repo, kind));
  return unique([
    ...files,
    ...macroPaths(repo),
    VARS_FILE,
    IGNORE_FILE,
    catalogFile(repo),
    ...nodes,
    ...packageFiles(repo),
  ]);
}
