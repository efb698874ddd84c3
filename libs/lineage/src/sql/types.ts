// Every result is plain JSON, and every `offset` is an index into the SQL text.

/** What is known of a table or view that a query names. */
export interface TableSchema {
  /** The caller's name for the table, which comes back in every `ColumnRef`. */
  readonly id: string;
  /** In order, spelled as the warehouse stores them. */
  readonly columns: readonly string[];
  /** True if the table may have further columns, so that the order is in doubt too. */
  readonly open?: boolean;
}

/** Takes the parts of a name as the warehouse reads them, such as `['shop', 'orders']`. It is never asked for a CTE. */
export type TableLookup = (name: readonly string[]) => TableSchema;

export interface ColumnRef {
  readonly table: string;
  readonly column: string;
}

/**
 * How a value reaches a column: unchanged, through an expression, or only by being counted. PII passes unless the
 * value is counted.
 */
export type Flow = 'copied' | 'derived' | 'counted';

export interface ColumnSource extends ColumnRef {
  readonly flow: Flow;
}

export interface OutputColumn {
  readonly name: string;
  readonly offset: number;
  readonly from: readonly ColumnSource[];
  /** Why `from` may be incomplete. The column may then be made from anything that the query reads. */
  readonly unknown?: string;
}

export interface ColumnUse extends ColumnRef {
  readonly offset: number;
}

export interface TableName {
  readonly name: readonly string[];
  readonly offset: number;
}

export interface TableRead extends TableName {
  readonly table: string;
}

/** A name that none of the tables in its scope has, though all their columns are known. */
export interface MissingColumn {
  readonly name: string;
  readonly offset: number;
  /** The tables that it was sought in, also through `select *`. Empty if it was sought only in explicit select lists. */
  readonly tables: readonly string[];
}

export interface UnknownPart {
  /** A clause that can follow "because", such as `the function tidy is not the warehouse's own`. */
  readonly reason: string;
  readonly offset: number;
}

export interface QueryLineage {
  readonly columns: readonly OutputColumn[];
  /** Open tables that a `*` passes on: a column that is not in `columns` is a copy of the same column of one of them. */
  readonly passesOn: readonly string[];
  /** False if the output may have other columns than `columns`, through `passesOn` or through something unknown. */
  readonly complete: boolean;
  /** Whether a select list has a `*`, so that the output may change when a table gets another column. */
  readonly hasStar: boolean;
  /** The columns that choose, group, order or multiply rows. */
  readonly filters: readonly ColumnRef[];
  /**
   * The columns that the query names or computes with, each at its first use. A column that only travels through `*`
   * is not among them, even if it reaches the output: it is used when that output column is.
   */
  readonly uses: readonly ColumnUse[];
  /** Every mention of a table. Of SQL that could not be read, every name that may be a table. */
  readonly tables: readonly TableRead[];
  readonly missingColumns: readonly MissingColumn[];
  /** Empty if the whole query is understood. Otherwise `filters`, `uses` and `tables` may be incomplete. */
  readonly unknown: readonly UnknownPart[];
}
