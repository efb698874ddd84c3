import { DpbError } from '../../syntax/error.js';
import { quoted } from '../../syntax/text/wording.js';
import type { NamedProduct } from '../product.js';
import type { Table } from '../table.js';
import type { MigrationSql } from './migration.js';
import type { PythonFunction } from './python-call.js';
import type { DbtProfile, RolesRequest } from './setup.js';
import type { SqlDialect } from './sql-dialect.js';

/** What `dpb diff` and the exports need to tell another spelling of a type from another type. */
export interface TypeSystem {
  /** Each type's usual name, with its other spellings in lower case. They take precedence over those of standard SQL. */
  readonly spellings: Readonly<Record<string, readonly string[]>>;
  /** By usual name: the length, or the precision and scale, that a type has when it is written without. */
  readonly defaultSizes?: Readonly<Record<string, readonly number[]>>;
  /** The usual names of the types that are stored alike whatever length or precision they are given. */
  readonly ignoresSizes?: readonly string[];
}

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

/** A product's steps as plain SQL, which any runner can execute. */
export interface WarehouseScripts {
  applyAccess(publication: Publication): SqlScript;
  audit(product: NamedProduct, table: Table): SqlScript;
  publish(publication: Publication): SqlScript;
  /** Under `publish: direct`: puts views and grants back after the builds, failed or not. */
  restorePorts(publication: Publication): SqlScript;
  /** SQL, for a person to run, that removes the ports and grants of a deleted product. `stateSchema` is the root file's. */
  retire(folder: string, stateSchema?: string): string;
}

/** All that `dpb` knows of a warehouse. */
export interface Warehouse extends WarehouseScripts {
  readonly name: string;
  /** The run-time's adapter for it, a folder of `_dpb/warehouses`, or `module:function`. Without one, the run-time executes the scripts. */
  readonly runtimeAdapter?: string;
  /** How it spells types, beyond standard SQL. */
  readonly types?: TypeSystem;
  /** A contract's type as its SQL must spell it, where it lacks some of the usual spellings. */
  nativeType?(type: string): string;
  /** How its SQL is read, for lineage. Without it, models are not analysed. */
  readonly dialect?: SqlDialect;
  /** Longer schema, role, table and column names are errors. */
  readonly maxNameBytes?: number;
  /** False where it has no roles, so that no grant has an effect and PII is NULL in every port. */
  readonly hasRoles?: boolean;
  /** True where only one process at a time may be connected, so that steps run one by one. */
  readonly singleProcess: boolean;
  /** For the local orchestrator: takes the connection's URL and returns a DB-API connection. */
  readonly connect?: PythonFunction;
  /** Why no SQL can be written for a valid product. Without it, validation writes all the SQL to find out. */
  refusals?(product: NamedProduct): string[];
  /** What `dpb roles` prints, for an administrator to apply: SQL, or a file of access rules. */
  roles?(request: RolesRequest): string;
  /** Where it needs other SQL than the plainest to move tables. */
  readonly migration?: Partial<MigrationSql>;
  /** Its part of the dbt profile that `dpb init --dbt` writes. */
  readonly dbtProfile?: DbtProfile;
}

/** For a warehouse that only the run-time's adapter can drive. An orchestrator that asks for a script is refused. */
export function withoutScripts(warehouse: string): Omit<WarehouseScripts, 'retire'> {
  const refuse = (): never => {
    throw new DpbError(
      `the warehouse ${quoted(warehouse)} has no SQL scripts; use an orchestrator that calls the run-time's steps, as the built-in ones do`,
    );
  };
  return { applyAccess: refuse, audit: refuse, publish: refuse, restorePorts: refuse };
}
