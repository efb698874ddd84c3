import type { Edge } from '../graph.js';
import type { Place, Relation } from '../model.js';

export interface LineageOptions {
  /** `PORT.TABLE` or `PORT.TABLE.COLUMN`. Any other schema serves as well as a port. */
  readonly target?: string | undefined;
  /** Also says where each PII column goes. */
  readonly pii?: boolean | undefined;
  /** Leaves out the relations that are resolved. */
  readonly unknown?: boolean | undefined;
}

export interface ReportedColumn extends Place {
  readonly name: string;
  /** The columns that it is made from, one step back. */
  readonly from: readonly string[];
  readonly pii: boolean | null;
  /** Why it may be made from more than `from`. */
  readonly unknown: string | null;
}

export interface ReportedRelation extends Omit<Relation, 'columns' | 'filters' | 'uses'> {
  readonly columns: readonly ReportedColumn[];
  /** The columns that choose its rows. */
  readonly filters: readonly string[];
}

/** One step of a column's way, at the place that makes `to`. */
export interface Step extends Place {
  readonly from: string;
  readonly to: string;
  readonly flow: Edge['flow'];
  readonly product: string | null;
}

export interface PiiPlace extends Place {
  /** It ends in `*` where something unknown may put the PII into any column. */
  readonly column: string;
  /** The column one step back; `null` for the marked column itself. */
  readonly from: string | null;
  readonly product: string | null;
  /** What its table file says. With `false`, the PII is followed no further. */
  readonly pii: boolean | null;
  /** The roles that see its values; `null` outside the products, where that is not known. */
  readonly seen_by: readonly string[] | null;
}

/** A column that is marked as PII, and not made from another such column. */
export interface PiiReach {
  readonly column: string;
  readonly places: readonly PiiPlace[];
}

export interface LineageReport {
  readonly ok: true;
  /** With a target, only those on its way. */
  readonly relations: readonly ReportedRelation[];
  readonly target?: string;
  /** The steps that lead to the target, nearest first. */
  readonly upstream?: readonly Step[];
  /** The steps that lead from the target, nearest first. */
  readonly downstream?: readonly Step[];
  readonly pii?: readonly PiiReach[];
}
