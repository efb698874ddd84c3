import type { ColumnId, ColumnUse, Origin } from '#lineage';
import type { Call } from '../manifest/calls.js';
import type { ConditionalShape } from './shapes.js';

export interface Spot {
  readonly line: number;
  readonly column: number;
}

export interface AnalysedColumn {
  /** `*` stands for those that are not listed. */
  readonly name: string;
  readonly line: number;
  readonly from: readonly Origin[];
  readonly unknown?: string;
}

/** What a node does, over all its branches. */
export interface Analysis {
  /** False if no run builds it. */
  readonly isEnabled: boolean;
  readonly shapes: readonly ConditionalShape[];
  readonly columns: readonly AnalysedColumn[];
  readonly filters: readonly ColumnId[];
  readonly uses: readonly ColumnUse[];
  readonly reads: readonly { readonly relation: string; readonly node?: string; readonly line: number }[];
  /** The relations that its hooks, or the queries of its Jinja, put values into. */
  readonly writes: readonly string[];
  readonly calls: readonly { readonly call: Call; readonly spot: Spot }[];
  /** The tables that the SQL names without a call. */
  readonly typed: readonly { readonly schema: string; readonly table: string; readonly spot: Spot }[];
  /** The columns that it asks of contracts that do not have them. */
  readonly missing: readonly { readonly name: string; readonly relations: readonly string[]; readonly spot: Spot }[];
  /** The first thing that is not understood. */
  readonly unknown?: { readonly reason: string; readonly line: number };
}
