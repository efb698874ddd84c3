import { perProduct, perRepo, remembered } from '../model/derived.js';
import type { Repo } from '../model/repo.js';
import { groupBy } from '../syntax/collections.js';
import { splitAtProduct } from '../syntax/files/paths.js';
import { inReportOrder, type Problem } from '../syntax/problems/problem.js';
import { outsideFacts } from './outside-facts.js';
import { boundaryProblems, contextOf, productProblems } from './product-checks.js';
import { checkNameDuplicates } from './repo/duplicates.js';
import { checkOrphanedPipelines } from './repo/orphans.js';
import { checkProductCycles } from './repo/product-cycles.js';
import { checkPiiCarried, checkReadersExist } from './repo/readers.js';

const ownProblems = perProduct('product-problems', (repo, product) =>
  productProblems(contextOf(repo, product), outsideFacts(repo, product)),
);

const problemsAtBoundary = perProduct('boundary-problems', (repo, product) =>
  boundaryProblems(contextOf(repo, product), outsideFacts(repo, product)),
);

const readerProblems = perProduct('reader-problems', (repo, product) => [
  ...checkReadersExist(repo, product),
  ...checkPiiCarried(repo, product),
]);

const REPO_CHECKS: readonly ((repo: Repo) => readonly Problem[])[] = [
  checkNameDuplicates,
  checkProductCycles,
  checkOrphanedPipelines,
  (repo) => repo.folders.flatMap((folder) => readerProblems(repo, folder)),
  (repo) => [...repo.registry.executors.values()].flatMap(({ checks }) => checks?.repo?.(repo) ?? []),
];

const repoWideProblems = remembered('repo-problems', (repo) =>
  repo.usable ? REPO_CHECKS.flatMap((check) => check(repo)) : [],
);

/** By the folder of the product whose file they are in; under `undefined` those of no product. */
export const repoWideProblemsByFolder = perRepo('repo-problems-by-folder', (repo) =>
  groupBy(repoWideProblems(repo), ({ file }) => splitAtProduct(repo.root.productsDir.value, file)?.folder),
);

/** What a product's own task reports: the rules of scope `product` and `both`. */
export function validateProduct(repo: Repo, folder: string): Problem[] {
  return inReportOrder([...repo.rootProblems, ...ownProblems(repo, folder)]);
}

/** What the aggregate task reports: the rules of scope `repo` and `both`. */
export function validateAggregate(repo: Repo): Problem[] {
  const atBoundaries = repo.folders.flatMap((folder) => problemsAtBoundary(repo, folder));
  return inReportOrder([...repo.rootProblems, ...atBoundaries, ...repoWideProblems(repo)]);
}

/** Every problem of the repo; with `folders`, those of these products and of the root file. */
export function validateRepo(repo: Repo, folders?: readonly string[]): Problem[] {
  const own = (folders ?? repo.folders).flatMap((folder) => ownProblems(repo, folder));
  const repoWide = folders?.flatMap((folder) => repoWideProblemsByFolder(repo).get(folder) ?? []);
  return inReportOrder([...repo.rootProblems, ...own, ...(repoWide ?? repoWideProblems(repo))]);
}
