import { unique } from '#core';
import type { ColumnId, ColumnRef, Origin, QueryLineage } from '#lineage';
import { type Collector, copiesOf } from './collector.js';
import type { Shape } from './shapes.js';
import type { AddedColumn } from './snapshots.js';
import type { ReadTable } from './surroundings.js';

/** One run's query, with what the SQL alone does not say about its output. */
export interface ReadQuery {
  readonly query: QueryLineage;
  readonly tables: readonly ReadTable[];
  /** The tables whose columns it hands on without knowing them all. */
  readonly passesOn: readonly string[];
  /** Whether it may have columns that nothing lists. */
  readonly isOpen: boolean;
  /** Whether its list of columns rests on the description of a source. */
  readonly isDescribed: boolean;
}

export function idOf({ table, column }: ColumnRef): ColumnId {
  return { relation: table, column };
}

/** `undefined` unless each table is a contract, or a helper that hands on whole contracts. */
export function contractsBehind(tables: readonly (ReadTable | undefined)[]): string[] | undefined {
  const lists = tables.map((table) => (table?.isContract ? [table.relation] : table?.shape.contracts));
  return lists.length > 0 && lists.every((list) => list !== undefined) ? unique(lists.flat()) : undefined;
}

/** Notes the columns that a query gives, uses and chooses rows by. */
export function noteColumns(
  collector: Collector,
  { columns, filters, uses }: QueryLineage,
  sourceOf: (offset: number) => number,
  why: (reason: string) => string,
): void {
  for (const column of filters) collector.filter(idOf(column));
  for (const use of uses) collector.use(idOf(use), sourceOf(use.offset));
  for (const { name, offset, from, unknown } of columns) {
    const origins = from.map(({ table, column, flow }) => ({ relation: table, column, flow }));
    collector.column(name, sourceOf(offset), origins, unknown && why(unknown));
  }
}

/** Notes the columns that a `*` gives and the query does not list: those of the contract, or else the column `*`. */
export function noteUnlisted(
  collector: Collector,
  { query, passesOn, isOpen }: ReadQuery,
  contract: readonly string[] | undefined,
  unknown: string | undefined,
): void {
  const listed = query.columns.map(({ name }) => name);
  if (contract && passesOn.length > 0) {
    const unlisted = contract.filter((name) => !listed.includes(name));
    for (const name of unlisted) collector.column(name, 0, copiesOf(passesOn, name), unknown);
  } else if (isOpen) {
    collector.openOutput({ listed, passesOn, unknown });
    collector.unknown(unknown ?? `the columns of ${passesOn.join(' and ')} are not known`, 0);
  }
}

export function noteAdded(collector: Collector, { columns }: QueryLineage, added: readonly AddedColumn[]): void {
  for (const { name, isMadeFrom } of added) {
    const used = columns.filter((column) => isMadeFrom(column.name));
    const sources = used.flatMap((column) => column.from).filter(({ flow }) => flow !== 'counted');
    const from = sources.map((source): Origin => ({ ...idOf(source), flow: 'derived' }));
    collector.column(name, 0, from, used.find(({ unknown }) => unknown)?.unknown);
  }
}

export function shapeOf({ query, tables, isOpen, isDescribed }: ReadQuery, added: readonly AddedColumn[]): Shape {
  const columns = [...query.columns, ...added].map(({ name }) => name);
  if (isOpen || isDescribed) return { columns, ...(isOpen && { open: true }), ...(isDescribed && { isDescribed }) };
  // A snapshot keeps the columns that its query no longer gives.
  if (added.length > 0) return { columns };
  const listed = new Set(columns);
  const handsOnAll =
    query.unknown.length === 0 && tables.every(({ shape }) => shape.columns.every((name) => listed.has(name)));
  const contracts = handsOnAll ? contractsBehind(tables) : undefined;
  return { columns, ...(contracts && { contracts }) };
}
