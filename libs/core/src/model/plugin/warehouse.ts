import type { NamedProduct } from '../product.js';
import type { Table } from '../table.js';
import type { PythonFunction } from './python-call.js';

/**
 * Statements that commit together. The last one may return rows of `(kind, text)`:
 * a `warning` is logged, an `error` fails the step once the whole script has run,
 * and an `execute` is a statement to run next in the same transaction.
 */
export interface Transaction {
  /** What it does, worded to follow "could not", such as `revoke access`. */
  readonly purpose?: string;
  /** What its failure counts as, after which the script goes on. Without it, a failure ends the script. */
  readonly onFailure?: 'warning' | 'error';
  /** A text may hold several statements, except the last. One that recurs begins with a `-- name: ...` line. */
  readonly statements: readonly string[];
}

export type SqlScript = readonly Transaction[];

/** A valid product, with its readers as roles. */
export interface Publication {
  readonly product: NamedProduct;
  /** By output port. */
  readonly access: ReadonlyMap<string, { readonly readers: readonly string[]; readonly piiReaders: readonly string[] }>;
}

/** Writes the SQL of a product's steps. */
export interface Warehouse {
  readonly name: string;
  /** Longer schema, role, table and column names are errors. */
  readonly maxNameBytes?: number;
  /** True where only one process at a time may be connected, so that steps run one by one. */
  readonly singleProcess: boolean;
  /** For the local orchestrator: takes the connection's URL and returns a DB-API connection. */
  readonly connect?: PythonFunction;
  /** Why no SQL can be written for a valid product. Without it, validation writes all the SQL to find out. */
  refusals?(product: NamedProduct): string[];
  applyAccess(publication: Publication): SqlScript;
  audit(product: NamedProduct, table: Table): SqlScript;
  publish(publication: Publication): SqlScript;
  /** Under `publish: direct`: puts views and grants back after the builds, failed or not. */
  restorePorts(publication: Publication): SqlScript;
  /** SQL, for a person to run, that removes the ports and grants of a deleted product. */
  retire(folder: string): string;
}
