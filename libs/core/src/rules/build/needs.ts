import type { RuleContext } from '../../model/plugin/rule.js';
import { everyTable } from '../../model/product.js';
import type { Table } from '../../model/table.js';

export function tablesWithNeeds({ product, registry }: RuleContext): Table[] {
  return everyTable(product).filter(
    ({ build, settings }) => build.needs.length > 0 && !registry.executors.get(settings.executor.value)?.ordersItself,
  );
}
