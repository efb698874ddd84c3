/** A column of a relation. The column `*` stands for all those of a relation whose columns are not known. */
export interface ColumnId {
  readonly relation: string;
  readonly column: string;
}

/** What a column is made from, one step back. PII passes through all but a count. */
export interface Origin extends ColumnId {
  readonly flow: 'copied' | 'derived' | 'counted';
}

export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface RelationColumn extends Place {
  readonly name: string;
  readonly from: readonly Origin[];
  /** What its table file says. */
  readonly pii?: boolean;
  /** Why it may be made from more than `from`. */
  readonly unknown?: string;
}

/** A column that a model uses: for an output, or to choose rows. */
export interface ColumnUse extends ColumnId {
  readonly line: number;
}

/** A table or view of the warehouse. */
export interface Relation extends Place {
  /** `schema.table` */
  readonly name: string;
  /** A `table` is one that dbt does not build. A `port` is the view that readers see of an output table. */
  readonly kind: 'model' | 'snapshot' | 'seed' | 'table' | 'port' | 'source';
  /** The folder of its product; `null` outside the products. */
  readonly product: string | null;
  /** Its name in dbt. */
  readonly model: string | null;
  /** False if any part of it is unknown. */
  readonly resolved: boolean;
  readonly reason: string | null;
  readonly columns: readonly RelationColumn[];
  /** The columns that choose its rows. */
  readonly filters: readonly ColumnId[];
  readonly uses: readonly ColumnUse[];
  /** The relations that it reads. One that is not resolved may read others too. */
  readonly reads: readonly string[];
}

/** A product's use of a table of a port that it reads. */
export interface PortUse extends Place {
  readonly product: string;
  readonly port: string;
  readonly table: string;
  /** `null` where the table is read, whether or not a column is used. */
  readonly column: string | null;
  /** Seen in a model's SQL, listed under `uses`, or assumed because the product reads with Python or something unknown. */
  readonly basis: 'sql' | 'declared' | 'assumed';
  readonly model: string | null;
}

/** PII that gets into a column of a product. */
export interface PiiFlow {
  /** From the column that is marked as PII to the one that it reaches. */
  readonly path: readonly ColumnId[];
}

/** A repo's lineage, a product at a time. Each answer is worked out when it is first asked for. */
export interface Lineage {
  /** The folders of the products. */
  readonly products: readonly string[];
  /** A product's tables, helpers and ports; with `null`, dbt's models and sources outside the products. */
  relationsOf(product: string | null): readonly Relation[];
  /** What a product uses of the ports that it reads. */
  usesOf(product: string): readonly PortUse[];
  /** One path for each marked column and each column of the product that it reaches, also one with `pii: false`. */
  piiOf(product: string): readonly PiiFlow[];
}
