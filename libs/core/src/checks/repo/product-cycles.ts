import { producersOf } from '../../model/lineage.js';
import type { Repo } from '../../model/repo.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem, startOf } from '../../syntax/problems/problem.js';
import { findCycles } from '../cycles.js';

export function checkProductCycles(repo: Repo): Problem[] {
  const graph = new Map(repo.folders.map((folder) => [folder, producersOf(repo, folder)]));
  return findCycles(graph).map(({ first, circle }) => {
    const message = `products read each other in a circle: ${circle}; move what they share to a product of its own`;
    return problem(RULES.productCycle, startOf(repo.product(first)?.file ?? first), message);
  });
}
