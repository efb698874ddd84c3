import { onTestFinished } from 'vitest';
import { PLATFORM, type TrinoCatalog, type TrinoServer } from '../../../../tools/stack/src/trino.js';
import { openSession } from '../../sql/test/session.js';
import { ROLE, type Site } from '../../sql/test/shop.js';
import { roles } from '../src/roles.js';
import { reuse } from './reuse.js';

/** The suite's readers are groups here, each with one login. */
const GROUPS = { analyst: ['ann'], care: ['cat'] };

const TYPES = { text: 'varchar', timestamptz: 'timestamp(6) with time zone' };

/** The behaviour suite builds and reads in the SQL of Postgres. */
function inTrinoSql(sql: string): string[] {
  return sql
    .replace(/('[^']*'|\w+(?:\(\w+\))?)::(\w+(?:\(\d+\))?)/g, 'CAST($1 AS $2)')
    .replace(/ AS (text|timestamptz)\)/g, (_, type) => ` AS ${TYPES[type]})`)
    .replaceAll('pg_typeof', 'typeof')
    .replace(' CASCADE;', ';')
    .replace(/;$/, '')
    .split(/; (?=CREATE (?:TABLE|VIEW) )/);
}

export type TrinoSite = Site & { lake: TrinoCatalog };

export async function trinoSite(server: TrinoServer): Promise<TrinoSite> {
  const lake = await server.createCatalog({ logins: [ROLE, `${ROLE}2`, 'stranger'], groups: GROUPS });
  const { run, call, kill } = openSession(lake.url(), 'trino');
  onTestFinished(kill);
  const products = new Map();
  let installed: string;
  return {
    warehouse: 'trino',
    lake,
    run,
    call,
    reuse: (key, work) => reuse(server, lake, key, work),
    async installAccess(publication, stateSchema) {
      const publications = [...products.set(publication.product.folder, publication).values()];
      const rules = roles({ platform: PLATFORM, catalog: lake.name, publications, stateSchema });
      if (rules !== installed) await lake.writeRules(rules);
      installed = rules;
    },
    as: (role) => async (sql) => {
      let last = { columns: [], rows: [] };
      for (const statement of inTrinoSql(sql)) last = await lake.run(GROUPS[role]?.[0] ?? role, statement);
      return last.rows.map((row) => Object.fromEntries(last.columns.map((name, index) => [name, row[index]])));
    },
  };
}
