import { findCycles } from '../../graph/cycles.js';
import { producersOf } from '../../graph/reads.js';
import type { Rule } from '../../model/plugin/rule.js';
import { startOf } from '../../syntax/problems/problem.js';

export const productCycle: Rule = {
  id: 'product-cycle',
  severity: 'warning',
  scope: 'repo',
  failsWhen: 'Products read each other in a circle.',
  why: 'Each would wait for another to be updated first.',
  fix: 'Move the shared tables to a product of their own.',
  checkRepo: (repo) =>
    findCycles(new Map(repo.folders.map((folder) => [folder, producersOf(repo, folder)]))).map(({ first, circle }) => ({
      at: startOf(repo.product(first)?.file ?? first),
      cause: `products read each other in a circle: ${circle}`,
      fix: 'move what they share to a product of its own',
    })),
};
