import { perProduct, perRepo, remembered } from '../model/derived.js';
import type { Repo } from '../model/repo.js';
import { groupBy } from '../syntax/collections.js';
import { splitAtProduct } from '../syntax/files/paths.js';
import { inReportOrder, type Problem } from '../syntax/problems/problem.js';
import { ruleChoices } from './rule-choices.js';
import { checkInStages, checkProduct, checkRepo } from './run-checks.js';

/** The rules that the aggregate repeats, because a change elsewhere can break them. */
const problemsAtBoundary = perProduct('boundary-problems', (repo, product) => [
  ...product.layoutProblems,
  ...checkProduct(repo, product, 'both'),
]);

const ownProblems = perProduct('product-problems', (repo, product) =>
  checkInStages(repo, product, problemsAtBoundary(repo, product.folder)),
);

const problemsAcrossProducts = perProduct('cross-product-problems', (repo, product) =>
  checkProduct(repo, product, 'repo'),
);

const repoWideProblems = remembered('repo-problems', (repo) =>
  repo.usable ? [...checkRepo(repo), ...repo.folders.flatMap((folder) => problemsAcrossProducts(repo, folder))] : [],
);

function rootProblems(repo: Repo): Problem[] {
  return [...repo.rootProblems, ...ruleChoices(repo).problems];
}

/** By the folder of the product whose file they are in; under `undefined` those of no product. */
export const repoWideProblemsByFolder = perRepo('repo-problems-by-folder', (repo) =>
  groupBy(repoWideProblems(repo), ({ file }) => splitAtProduct(repo.root.productsDir.value, file)?.folder),
);

/** What a product's own task reports: the rules of scope `product` and `both`. */
export function validateProduct(repo: Repo, folder: string): Problem[] {
  return inReportOrder([...rootProblems(repo), ...ownProblems(repo, folder)]);
}

/** What the aggregate task reports: the rules of scope `repo` and `both`. */
export function validateAggregate(repo: Repo): Problem[] {
  const atBoundaries = repo.folders.flatMap((folder) => problemsAtBoundary(repo, folder));
  return inReportOrder([...rootProblems(repo), ...atBoundaries, ...repoWideProblems(repo)]);
}

/** Every problem of the repo; with `folders`, those of these products and of the root file. */
export function validateRepo(repo: Repo, folders?: readonly string[]): Problem[] {
  const own = (folders ?? repo.folders).flatMap((folder) => ownProblems(repo, folder));
  const repoWide = folders?.flatMap((folder) => repoWideProblemsByFolder(repo).get(folder) ?? []);
  return inReportOrder([...rootProblems(repo), ...own, ...(repoWide ?? repoWideProblems(repo))]);
}
