import { groupBy, type Names, sqlIdentifier, sqlLiteral, unique } from '#core';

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
const script = (comment: string, statements: readonly string[]): string =>
  `${comment.replace(/^/gm, '-- ')}\nbegin;\n\n${statements.join('\n\n')}\n\ncommit;\n`;

const ADMINISTRATOR = `
An administrator who is no superuser needs the platform's rights first: GRANT <the platform's login> TO CURRENT_USER.`;

/** Copies today's rows into the private schemas. */
export function historySql(warehouse: string, copies: readonly Copy[]): string {
  const hasRoles = warehouse === 'postgres';
  const schemas = copies.map(
    ({ product: { privateSchema, role } }) =>
      `create schema if not exists ${sqlIdentifier(privateSchema)}${hasRoles ? ` authorization ${sqlIdentifier(role)}` : ''};`,
  );
  const tables = copies.map(({ from, table, product: { privateSchema: schema, role } }) => {
    const [old, copy] = [sql(from), sql({ schema, table })];
    if (!hasRoles) return `create table ${copy} as select * from ${old};`;
    return `create table ${copy} (like ${old} including all);\ninsert into ${copy} select * from ${old};\nalter table ${copy} owner to ${sqlIdentifier(role)};`;
  });
  const comment = `Copies the rows of incremental models and snapshots to where their products build them. The old tables stay.
Run it once, as an administrator, after the last run in the old place and before the first in the new one.
It changes nothing if a copy exists already. Check that the old tables are those of production.`;
  return script(hasRoles ? comment + ADMINISTRATOR : comment, [unique(schemas).join('\n'), ...tables]);
}

/** Postgres keeps 63 bytes of a name, so the mark goes in front. */
const setAside = ({ schema, table }: RelationName): RelationName => ({ schema, table: `before_dpb__${table}` });

function copiedGrants(old: RelationName): string {
  const body = `
declare reader text;
begin
  for reader in
    select case when grantee = 0 then 'public' else grantee::regrole::text end
    from pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    where oid = ${sqlLiteral(sql(setAside(old)))}::regclass and privilege_type = 'SELECT'
  loop
    execute ${sqlLiteral(`grant select on ${sql(old)} to `)} || reader;
  end loop;
end`;
  let tag = '$$';
  while (body.includes(tag)) tag = `$_${tag.slice(1)}`;
  return `do ${tag}${body} ${tag};`;
}

/** Puts a view under each old name. */
export function oldNamesSql(warehouse: string, names: readonly OldName[]): string {
  const isPostgres = warehouse === 'postgres';
  const views = names.map(({ old, isView, now }) =>
    [
      `alter ${isView && !isPostgres ? 'view' : 'table'} ${sql(old)} rename to ${sqlIdentifier(setAside(old).table)};`,
      `create view ${sql(old)} as select * from ${sql(now)};`,
      ...(isPostgres ? [copiedGrants(old)] : []),
    ].join('\n'),
  );
  const comment = `Puts a view under each old name, so that queries and dashboards go on working, for the same readers.
Run it once, as an administrator, after the products' first run and once the old project has stopped running.
Each old table is kept as before_dpb__<name>. A view of your own that was built on one must be created again.
Other private models get no view: their old tables stay, and are not refreshed. \`dpb expose\` publishes one.`;
  const rights = `${ADMINISTRATOR}
The views read with the rights of whoever runs this, who must keep them.
The old tables, and the views on private tables, have no masks: their readers see PII until you revoke their grants.`;
  return script(isPostgres ? comment + rights : comment, views);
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
