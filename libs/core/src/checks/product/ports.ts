import type { ProductContext } from '../../model/plugin/executor.js';
import type { Port } from '../../model/product.js';
import { RULES } from '../../rules/index.js';
import { repeats } from '../../syntax/collections.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { counted, quoted, suggest } from '../../syntax/text/wording.js';

export function checkPortLists({ product }: ProductContext): Problem[] {
  return (['inputs', 'outputs'] as const).flatMap((side) => {
    const { items, complete, at } = product.listed[side];
    const folders = new Set(product[side].map(({ name }) => name));
    const names = new Set(items.map(({ name }) => name));
    const unlisted = complete ? [...folders].filter((name) => !names.has(name)) : [];
    const again = new Set(repeats(items, ({ name }) => name).map(({ again }) => again));
    const report = (where = product.at, message: string): Problem => problem(RULES.portList, where, message);
    return [
      ...[...again].map((item) => report(item.at, `the port ${quoted(item.name)} is listed twice; keep one`)),
      ...items
        .filter((item) => !folders.has(item.name) && !again.has(item))
        .map((item) => {
          const fix = suggest(item.name, unlisted, 'create it with a port.yaml, or remove the item');
          return report(item.at, `the port ${quoted(item.name)} has no folder under ${side}/; ${fix}`);
        }),
      ...unlisted.map((name) =>
        report(at, `the port ${quoted(name)} is not listed; add it to '${side}', or delete its folder`),
      ),
    ];
  });
}

function tableCountProblem(port: Port): Problem | undefined {
  const count = port.tableFiles.length;
  const found = counted(count, 'table file');
  if (port.form === 'product') {
    if (count === 0) return undefined;
    const message = `the product input ${quoted(port.name)} holds ${found}, but its producer describes those tables; delete them here`;
    return problem(RULES.portTables, port.at.child('from'), message);
  }
  if (port.kind !== 'table' || count === 1) return undefined;
  const message = `the port ${quoted(port.name)} is of kind 'table' but holds ${found}; keep exactly one, or use kind 'schema'`;
  return problem(RULES.portTables, port.at.child('kind'), message);
}

export function checkPortTables({ product }: ProductContext): Problem[] {
  return [...product.inputs, ...product.outputs].flatMap((port) => tableCountProblem(port) ?? []);
}
