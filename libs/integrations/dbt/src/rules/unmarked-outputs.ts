import type { Column, Position, RuleContext, Table } from '#core';
import { relationName } from '../lineage/nodes.js';
import { type Analysed, analysedIn, tableOf } from '../lineage/relations.js';
import { stored } from '../lineage/tables.js';

interface UnmarkedOutput extends Analysed {
  readonly table: Table;
  /** Each column without a `pii` key, under its name in the lineage, and where the model makes it. */
  readonly columns: readonly { readonly id: string; readonly column: Column; readonly at: Position }[];
}

/** The output tables that dbt builds. */
export function unmarkedOutputs({ repo, product }: RuleContext): UnmarkedOutput[] {
  return analysedIn(repo, product.folder).flatMap(({ node, analysis }) => {
    const table = tableOf(product, node);
    if (!table?.isOutput) return [];
    const lines = new Map(analysis.columns.map(({ name, line }) => [name, line]));
    const columns = table.columns
      .filter(({ pii }) => pii === undefined)
      .map((column) => {
        const name = stored(repo, column.name);
        return {
          id: `${relationName(node)}.${name}`,
          column,
          at: { file: node.file, line: lines.get(name) ?? 1, column: 1 },
        };
      });
    return [{ node, analysis, table, columns }];
  });
}
