import { findCycles } from '../../graph/cycles.js';
import type { Rule } from '../../model/plugin/rule.js';
import { tablesWithNeeds } from './needs.js';

export const needsCycle: Rule = {
  id: 'needs-cycle',
  severity: 'error',
  scope: 'product',
  failsWhen: 'Tables need each other in a circle, or a table needs itself.',
  why: 'None of them could be built first.',
  fix: 'Remove one of the `needs`.',
  checkProduct(context) {
    const tables = tablesWithNeeds(context);
    const graph = new Map(tables.map(({ name, build }) => [name, build.needs.map((need) => need.name)]));
    return findCycles(graph).map(({ first, circle }) => ({
      at: tables.findLast(({ name }) => name === first)?.build.at?.child('needs') ?? context.product.at,
      cause: `tables need each other in a circle: ${circle}`,
      fix: 'remove one of these needs',
    }));
  },
};
