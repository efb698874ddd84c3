import { groupBy } from '#core';
import type { ColumnId, Lineage, Relation } from './model.js';

export function columnName({ relation, column }: ColumnId): string {
  return `${relation}.${column}`;
}

export function allRelations(lineage: Lineage): Relation[] {
  return [...lineage.products, null].flatMap((product) => lineage.relationsOf(product));
}

/** One step of a column's way. */
export interface Edge {
  readonly from: ColumnId;
  /** Its column is `*` where the step chooses rows, or goes through something unknown. */
  readonly to: ColumnId;
  readonly flow: 'copied' | 'derived' | 'counted' | 'filter' | 'unknown';
}

/** What the graph needs of a relation. */
export type GraphRelation = Pick<Relation, 'name' | 'kind' | 'columns' | 'filters' | 'uses' | 'resolved' | 'reads'>;

/** What an unknown relation may be made from: all that it reads, but of a table under `uses` only the columns listed. */
export function possibleOrigins({ kind, reads, uses }: GraphRelation): ColumnId[] {
  return reads.flatMap((read) => {
    const declared = kind === 'table' ? uses.filter(({ relation }) => relation === read) : [];
    return declared.length > 0
      ? declared.map(({ column }) => ({ relation: read, column }))
      : { relation: read, column: '*' };
  });
}

function edgesInto(target: GraphRelation): Edge[] {
  const { name: relation, columns, filters, resolved } = target;
  const whole = { relation, column: '*' };
  return [
    ...columns.flatMap(({ name, from }) =>
      from.map(({ flow, ...origin }) => ({ from: origin, to: { relation, column: name }, flow })),
    ),
    ...filters.map((from): Edge => ({ from, to: whole, flow: 'filter' })),
    ...(resolved ? [] : possibleOrigins(target)).map((from): Edge => ({ from, to: whole, flow: 'unknown' })),
  ];
}

export interface ColumnGraph {
  /** The steps that lead to a column, nearest first. The column `*` asks for a whole relation. */
  upstream(start: ColumnId): Edge[];
  /** The steps that lead from it, to the end of the chain. A filter reaches every column of its relation. */
  downstream(start: ColumnId): Edge[];
}

function walker(edges: readonly Edge[], near: 'from' | 'to', far: 'from' | 'to'): (start: ColumnId) => Edge[] {
  const byRelation = groupBy(edges, (edge) => edge[near].relation);
  return (start) => {
    const found = new Set<Edge>();
    const reached = new Map([[columnName(start), start]]);
    for (const { relation, column } of reached.values()) {
      for (const edge of byRelation.get(relation) ?? []) {
        if (column !== '*' && edge[near].column !== '*' && edge[near].column !== column) continue;
        found.add(edge);
        reached.set(columnName(edge[far]), edge[far]);
      }
    }
    return [...found];
  };
}

export function columnGraph(relations: readonly GraphRelation[]): ColumnGraph {
  const edges = relations.flatMap(edgesInto);
  return { upstream: walker(edges, 'to', 'from'), downstream: walker(edges, 'from', 'to') };
}
