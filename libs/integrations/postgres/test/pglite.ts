import { sqlIdentifier } from '#core';
import { openPglite, runScript } from '../../sql/test/engines.js';
import type { Site } from '../../sql/test/shop.js';

/** Postgres in this process, with the roles of a platform. It has one session, so a login is a `SET ROLE`. */
export async function pgliteSite(
  productRoles: string[],
  readers: string[],
): Promise<Site & { close(): Promise<void> }> {
  const { execute, close } = await openPglite();
  for (const role of ['platform', ...productRoles, ...readers]) await execute(`CREATE ROLE ${sqlIdentifier(role)}`);
  const [{ name }] = await execute('SELECT current_database() AS name');
  await execute(`GRANT ${productRoles} TO platform; GRANT CREATE ON DATABASE ${name} TO platform`);
  const as = (role: string) => async (sql: string) => {
    await execute(`SET ROLE ${sqlIdentifier(role)}`);
    return execute(sql);
  };
  const run = async (script) => {
    await execute('SET ROLE platform');
    return runScript(execute, script);
  };
  return { warehouse: 'postgres', as, run, close };
}
