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

export function columnValue(table: string, column: string): Value {
  return { flow: 'copied', parts: [], column: { table, column } };
}

export function derived(parts: readonly Value[]): Value {
  return { flow: 'derived', parts };
}

/** A copy of any one of the values. */
export function oneOf(parts: readonly Value[]): Value {
  return parts.length === 1 && parts[0] ? parts[0] : { flow: 'copied', parts };
}
