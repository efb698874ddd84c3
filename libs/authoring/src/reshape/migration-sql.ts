import { groupBy, type MigrationSql, type Names, type Repo, sqlIdentifier, unique, type Warehouse } from '#core';

export interface RelationName {
  readonly schema: string;
  readonly table: string;
}

export interface Copy {
  readonly from: RelationName;
  readonly table: string;
  readonly product: Names;
}

export interface OldName {
  readonly old: RelationName;
  readonly isView: boolean;
  readonly now: RelationName;
}

const sql = ({ schema, table }: RelationName): string => sqlIdentifier(schema, table);

const PLAIN_SQL: MigrationSql = {
  hasTransactions: true,
  createSchema: (schema) => `create schema if not exists ${schema};`,
  copyTable: (from, to) => `create table ${to} as select * from ${from};`,
  rename: (relation, name, isView) => `alter ${isView ? 'view' : 'table'} ${relation} rename to ${name};`,
};

const warehouseOf = ({ registry, root }: Repo): Warehouse | undefined => registry.warehouses.get(root.warehouse.value);
const migrationOf = (repo: Repo): MigrationSql => ({ ...PLAIN_SQL, ...warehouseOf(repo)?.migration });

export const hasRoles = (repo: Repo): boolean => warehouseOf(repo)?.hasRoles !== false;
export const grantsBySql = (repo: Repo): boolean => migrationOf(repo).copyGrants !== undefined;

function script(
  { hasTransactions, prerequisite }: MigrationSql,
  comment: string,
  statements: readonly string[],
): string {
  const head = (prerequisite ? `${comment}\n${prerequisite}` : comment).replace(/^/gm, '-- ');
  return `${head}\n${(hasTransactions ? ['begin;', ...statements, 'commit;'] : statements).join('\n\n')}\n`;
}

/** Copies today's rows into the private schemas. */
export function historySql(repo: Repo, copies: readonly Copy[]): string {
  const migration = migrationOf(repo);
  const schemas = copies.map(({ product: { privateSchema, role } }) =>
    migration.createSchema(sqlIdentifier(privateSchema), sqlIdentifier(role)),
  );
  const tables = copies.map(({ from, table, product: { privateSchema: schema, role } }) =>
    migration.copyTable(sql(from), sql({ schema, table }), sqlIdentifier(role)),
  );
  const comment = `Copies the rows of incremental models and snapshots to where their products build them. The old tables stay.
Run it once, as an administrator, after the last run in the old place and before the first in the new one.
It ${migration.hasTransactions ? 'changes nothing' : 'stops'} if a copy exists already. Check that the old tables are those of production.`;
  return script(migration, comment, [unique(schemas).join('\n'), ...tables]);
}

/** A warehouse may cut a long name short, so the mark goes in front. */
const setAside = ({ schema, table }: RelationName): RelationName => ({ schema, table: `before_dpb__${table}` });

/** Puts a view under each old name. */
export function oldNamesSql(repo: Repo, names: readonly OldName[]): string {
  const migration = migrationOf(repo);
  const views = names.map(({ old, isView, now }) =>
    [
      migration.rename(sql(old), sqlIdentifier(setAside(old).table), isView),
      `create view ${sql(old)} as select * from ${sql(now)};`,
      ...(migration.copyGrants ? [migration.copyGrants(sql(setAside(old)), sql(old))] : []),
    ].join('\n'),
  );
  const comment = `Puts a view under each old name, so that queries and dashboards go on working, for the same readers.
Run it once, as an administrator, after the products' first run and once the old project has stopped running.
Each old table is kept as before_dpb__<name>. A view of your own that was built on one must be created again.
Other private models get no view: their old tables stay, and are not refreshed. \`dpb expose\` publishes one.`;
  const rights = `
The views read with the rights of whoever runs this, who must keep them.
The old tables, and the views on private tables, have no masks: their readers see PII until you revoke their grants.`;
  return script(migration, hasRoles(repo) ? comment + rights : comment, views);
}

/** Lets each role read some tables outside the platform. */
export function grantsSql(reads: readonly { readonly role: string; readonly relation: RelationName }[]): string {
  const blocks = [...groupBy(reads, ({ role }) => sqlIdentifier(role))].map(([role, own]) =>
    unique([
      ...own.map(({ relation }) => `grant usage on schema ${sqlIdentifier(relation.schema)} to ${role};`),
      ...own.map(({ relation }) => `grant select on ${sql(relation)} to ${role};`),
    ]).join('\n'),
  );
  return `-- Lets each product read the tables outside the platform that its models and tests name, or may choose as they run.\n\n${blocks.join('\n\n')}\n`;
}
