import { memoize, memoizeWeakly, unique } from '#core';
import { type ColumnId, columnGraph, columnName, type GraphRelation, type Lineage, type PortUse } from '#lineage';
import type { DbtModel, Place } from '../model.js';

/** What a change to its inputs does within one product. */
export interface Effect {
  readonly models: readonly Omit<DbtModel, 'isDirect'>[];
  /** The names of those models that read the inputs themselves. */
  readonly directModels: readonly string[];
  /** The columns of its output ports that it reaches, or whole tables where it chooses their rows. */
  readonly outputs: readonly Place[];
}

/** What changes the rows of a relation reaches all that read it, also those that only count its rows. */
function followingRows({ name, kind, columns, filters, uses, resolved, reads }: GraphRelation): GraphRelation {
  const rows = reads.map((relation) => ({ relation, column: '' }));
  return { name, kind, columns, filters: [...filters, ...rows], uses, resolved, reads };
}

const productGraphs = memoizeWeakly((lineage: Lineage) =>
  memoize((product: string) => {
    const relations = lineage.relationsOf(product);
    const graph = columnGraph(relations.map(followingRows));
    const reachedFrom = new Map<string, ColumnId[]>();
    const downstream = (start: ColumnId): ColumnId[] => {
      const reached = reachedFrom.get(columnName(start)) ?? graph.downstream(start).map(({ to }) => to);
      reachedFrom.set(columnName(start), reached);
      return reached;
    };
    return { byName: new Map(relations.map((relation) => [relation.name, relation])), downstream };
  }),
);

/** `uses` are the product's uses of what changed, and `column` is that column, if it is only one. */
export function effectOf(lineage: Lineage, product: string, uses: readonly PortUse[], column = '*'): Effect {
  const { byName, downstream } = productGraphs(lineage)(product);
  const tables = unique(uses.map(({ port, table }) => `${port}.${table}`));
  const reached = tables.flatMap((relation) => downstream({ relation, column }));
  const directModels = unique(uses.flatMap(({ model }) => model ?? []));
  const reachedNames = new Set(reached.map(({ relation }) => relation));
  const models = [...byName.values()].flatMap((relation) => {
    const { name, model, file } = relation;
    if (model === null || !(reachedNames.has(name) || directModels.includes(model))) return [];
    return [{ product, model, file, line: uses.find((use) => use.model === model)?.line ?? relation.line }];
  });
  const wholes = new Set(reached.filter((one) => one.column === '*').map(({ relation }) => relation));
  const outputs = [...new Map(reached.map((one) => [columnName(one), one])).values()].flatMap((one): Place[] => {
    if (byName.get(one.relation)?.kind !== 'port') return [];
    const [port, table] = one.relation.split('.');
    if (one.column === '*') return [{ product, port, table }];
    return wholes.has(one.relation) ? [] : [{ product, port, table, column: one.column }];
  });
  return { models, directModels, outputs };
}
