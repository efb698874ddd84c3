/**
 * The statements of the scripts that `dpb import` and `dpb move` write for an administrator.
 * Every name that they are handed is quoted already.
 */
export interface MigrationSql {
  readonly hasTransactions: boolean;
  /** What whoever runs a script must do first, in whole sentences. */
  readonly prerequisite?: string;
  createSchema(schema: string, owner: string): string;
  /** Makes a new table with the rows of another. */
  copyTable(from: string, to: string, owner: string): string;
  rename(relation: string, name: string, isView: boolean): string;
  /** Lets the readers of one relation read another. Without it, grants are not kept in SQL. */
  copyGrants?(from: string, to: string): string;
}
