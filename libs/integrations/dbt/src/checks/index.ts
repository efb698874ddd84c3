import { type ExecutorChecks, type Problem, perProduct, type Repo } from '#core';
import { otherFiles } from '../committed/other-files.js';
import type { ManifestFacts } from '../manifest/reads.js';
import { DBT_RULES } from '../rules.js';
import { summaries } from '../summary.js';
import { checkBoundary, checkBoundaryWithoutModels, outsideFacts } from './boundary.js';
import { checkDeclarations } from './declarations.js';
import { checkProject } from './project.js';
import { checkProductFiles, checkSourcesFile, orphanProblem } from './stale-files.js';
import { checkManifestIsCurrent } from './stale-manifest.js';
import { checkModelNames, checkTables } from './tables.js';

/** The repo-wide rules on the files in one product's folder. */
const checkFolder = perProduct('dbt-folder-problems', (repo, product) => {
  const { orphans, properties } = otherFiles(repo, product);
  return [
    ...checkSourcesFile(repo, product),
    ...orphans.map(orphanProblem),
    ...properties.flatMap((file) => checkDeclarations(repo, file)),
  ];
});

function checkRepo(repo: Repo): Problem[] {
  const products = summaries(repo);
  const isUsed = products.some(({ usesDbt }) => usesDbt);
  return [
    ...checkProject(repo, isUsed),
    ...checkModelNames(repo),
    ...products.flatMap(({ folder, usesDbt, dbtFolders }) => [
      ...checkFolder(repo, folder),
      ...(usesDbt ? checkManifestIsCurrent(repo, folder) : []),
      ...(isUsed && !dbtFolders.includes('models') ? checkBoundaryWithoutModels(repo, folder) : []),
    ]),
  ];
}

export const checks: ExecutorChecks<ManifestFacts> = {
  rules: Object.values(DBT_RULES),
  outsideFacts,
  product: checkTables,
  boundary: checkBoundary,
  committedFiles: checkProductFiles,
  repo: checkRepo,
};
