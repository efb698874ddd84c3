// The catalog's JSON, as docs/catalog.md describes it. A key without a value is left out, which halves the size.
import type { ColumnId, Origin } from '#lineage';

export interface CatalogRule {
  readonly rule: string;
  readonly severity: 'error' | 'warning' | 'none';
  /** Its arguments as people read them, such as `min 1`. */
  readonly terms: readonly string[];
}

export interface Deprecation {
  /** The day from which it may be removed. */
  readonly deprecated?: string | undefined;
  readonly replaced_by?: string | undefined;
}

export interface CatalogColumn extends Deprecation {
  readonly name: string;
  readonly type: string;
  readonly description?: string | undefined;
  /** `false` is an owner's statement that the column is safe. */
  readonly pii?: boolean | undefined;
  readonly rules?: readonly CatalogRule[] | undefined;
}

export interface CatalogTable extends Deprecation {
  readonly name: string;
  /** Its name among the `relations`. */
  readonly relation: string;
  readonly port: string;
  /** False for a table of a source port, which only its product reads. */
  readonly published: boolean;
  readonly file: string;
  readonly description?: string | undefined;
  readonly executor: string;
  readonly freshness_column?: string | undefined;
  readonly rules: readonly CatalogRule[];
  readonly columns: readonly CatalogColumn[];
  /** False where an error in its file hides a part of it. */
  readonly complete: boolean;
}

export interface CatalogGrant {
  readonly role: string;
  readonly pii: boolean;
}

export interface CatalogPort {
  readonly name: string;
  readonly file: string;
  readonly description?: string | undefined;
  readonly freshness?: string | undefined;
  readonly grants: readonly CatalogGrant[];
  /** False where an error in its file may hide a reader. */
  readonly grants_known: boolean;
  /** The folders of the products that have an input on it. */
  readonly read_by: readonly string[];
}

export interface CatalogSource {
  readonly name: string;
  readonly description?: string | undefined;
  readonly source?: string | undefined;
  readonly schedule?: string | undefined;
}

export interface CatalogRead {
  readonly port: string;
  /** Left out where no product has such a port. */
  readonly product?: string | undefined;
  readonly sees_pii: boolean;
}

export interface CatalogProduct {
  readonly folder: string;
  readonly file: string;
  readonly name?: string | undefined;
  readonly kind?: string | undefined;
  readonly domain?: string | undefined;
  readonly owner?: string | undefined;
  readonly technical_owner?: string | undefined;
  readonly description?: string | undefined;
  readonly contacts: Readonly<Partial<Record<'email' | 'slack' | 'github', string | undefined>>>;
  readonly role?: string | undefined;
  readonly sources: readonly CatalogSource[];
  readonly reads: readonly CatalogRead[];
  readonly ports: readonly CatalogPort[];
  readonly tables: readonly CatalogTable[];
  /** False where an error in one of its files hides a part of it. */
  readonly complete: boolean;
}

export interface CatalogProblem {
  readonly severity: 'error' | 'warning';
  readonly rule: string;
  readonly file: string;
  readonly line: number;
  readonly message: string;
  readonly product?: string | undefined;
}

/** A table or view, with what each of its columns is made from. Others may read it under its `published_as` name. */
export interface CatalogRelation {
  readonly name: string;
  readonly published_as?: string | undefined;
  readonly kind: 'model' | 'snapshot' | 'seed' | 'table' | 'source';
  readonly product?: string | undefined;
  readonly file: string;
  /** False if any part of it is unknown, for the `reason` given. */
  readonly resolved: boolean;
  readonly reason?: string | undefined;
  readonly reads: readonly string[];
  /** The columns that choose its rows. */
  readonly filters: readonly ColumnId[];
  readonly columns: readonly {
    readonly name: string;
    readonly from: readonly Origin[];
    readonly pii?: boolean | undefined;
    /** Set where it may be made from more than `from`. */
    readonly unknown?: true | undefined;
  }[];
}

export interface PortStatus {
  readonly port: string;
  readonly published_at?: string | undefined;
  readonly late?: boolean | undefined;
  readonly tables: readonly { readonly table: string; readonly rows?: number | undefined }[];
}

export interface BrokenRule {
  readonly table: string;
  readonly rule: string;
  readonly severity: string;
  readonly count?: number | undefined;
}

export interface ProductStatus {
  readonly product: string;
  /** Left out for a product that never ran. */
  readonly last_run?: string | undefined;
  readonly broken_rules: readonly BrokenRule[];
  readonly ports: readonly PortStatus[];
}

export interface CatalogStatus {
  readonly checked_at: string;
  readonly products: readonly ProductStatus[];
}

export interface Catalog {
  readonly catalog_version: 1;
  readonly warehouse: string;
  /** False on a warehouse without roles, where no grant has an effect. */
  readonly has_roles: boolean;
  readonly products: readonly CatalogProduct[];
  readonly problems: readonly CatalogProblem[];
  readonly status?: CatalogStatus | undefined;
  readonly relations: readonly CatalogRelation[];
}

/** What the page has from the start. The relations are loaded when a view needs them. */
export interface SiteData {
  readonly catalog: Omit<Catalog, 'relations'>;
  /** What a file's path is appended to, for a link. */
  readonly sourceUrl: string;
  /** Whether a server tells the page of edits. */
  readonly followsEdits: boolean;
}
