import { isAmong } from '../../model/load/snake-case.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import { everyTable } from '../../model/product.js';
import type { Table } from '../../model/table.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted, suggest } from '../../syntax/text/wording.js';
import { findCycles } from '../cycles.js';

function tablesWithNeeds({ product, registry }: ProductContext): Table[] {
  return everyTable(product).filter(
    ({ build, settings }) => build.needs.length > 0 && !registry.executors.get(settings.executor.value)?.ordersItself,
  );
}

export function checkNeedsExist(context: ProductContext): Problem[] {
  const { product } = context;
  // A table file that cannot be read may well be the one that is needed.
  if (!product.tablesKnown) return [];
  const names = new Set(product.tables.map(({ name }) => name));
  return tablesWithNeeds(context)
    .flatMap(({ build }) => build.needs)
    .filter(({ name }) => !isAmong(name, names))
    .map(({ name, at }) => {
      const fix = suggest(name, names, "remove it; another product's tables are read through an input port");
      return problem(RULES.needsUnknown, at, `${quoted(name)} is not a table of ${product.folder}; ${fix}`);
    });
}

export function checkNeedsCycles(context: ProductContext): Problem[] {
  const tables = tablesWithNeeds(context);
  const graph = new Map(tables.map(({ name, build }) => [name, build.needs.map((need) => need.name)]));
  return findCycles(graph).map(({ first, circle }) => {
    const at = tables.findLast(({ name }) => name === first)?.build.at?.child('needs') ?? context.product.at;
    return problem(RULES.needsCycle, at, `tables need each other in a circle: ${circle}; remove one of these needs`);
  });
}
