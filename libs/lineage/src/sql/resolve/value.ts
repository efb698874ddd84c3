import { memoize } from '#core';
import type { ColumnRef, Flow } from '../types.js';

/** A node in the graph of what is made from what. A recursive CTE makes a cycle in it. */
export interface Value {
  readonly flow: Flow;
  readonly parts: readonly Value[];
  readonly column?: ColumnRef;
  /** Why it may be made from more than its parts. */
  readonly unknown?: string;
}

export const CONSTANT: Value = { flow: 'derived', parts: [] };

/** A table that a query reads. Each of its columns is one value, however often the query names the table. */
export class NamedTable {
  readonly column = memoize(
    (column: string): Value => ({ flow: 'copied', parts: [], column: { table: this.id, column } }),
  );

  constructor(readonly id: string) {}
}

export function derived(parts: readonly Value[]): Value {
  return { flow: 'derived', parts };
}

/** A copy of any one of the values. */
export function oneOf(parts: readonly Value[]): Value {
  return parts.length === 1 && parts[0] ? parts[0] : { flow: 'copied', parts };
}
