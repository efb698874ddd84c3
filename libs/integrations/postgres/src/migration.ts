import { type MigrationSql, sqlLiteral } from '#core';

function copyGrants(from: string, to: string): string {
  const body = `
declare reader text;
begin
  for reader in
    select case when grantee = 0 then 'public' else grantee::regrole::text end
    from pg_class, aclexplode(coalesce(relacl, acldefault('r', relowner)))
    where oid = ${sqlLiteral(from)}::regclass and privilege_type = 'SELECT'
  loop
    execute ${sqlLiteral(`grant select on ${to} to `)} || reader;
  end loop;
end`;
  let tag = '$$';
  while (body.includes(tag)) tag = `$_${tag.slice(1)}`;
  return `do ${tag}${body} ${tag};`;
}

export const migration: MigrationSql = {
  hasTransactions: true,
  prerequisite:
    "An administrator who is no superuser needs the platform's rights first: GRANT <the platform's login> TO CURRENT_USER.",
  createSchema: (schema, owner) => `create schema if not exists ${schema} authorization ${owner};`,
  copyTable: (from, to, owner) =>
    `create table ${to} (like ${from} including all);\ninsert into ${to} select * from ${from};\nalter table ${to} owner to ${owner};`,
  // This also renames a view, materialized or not.
  rename: (relation, name) => `alter table ${relation} rename to ${name};`,
  copyGrants,
};
