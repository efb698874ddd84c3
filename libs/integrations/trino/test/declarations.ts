import { expect, test } from 'vitest';
import { rolesRequest } from '#core';
import { fuzzing, LIBRARY, libraryRepo } from '#core/testing';
import { ADMIN, PLATFORM, type TrinoServer } from '../../../../tools/stack/src/trino.js';
import { relateTypes } from '../../../changes/src/types/relate.js';
import { execute, rowsOf } from '../../../lineage/test/sql/oracle.js';
import { generateQuery, TABLES } from '../../../lineage/test/sql/query-generator.js';
import { shortest } from '../../../lineage/test/sql/support.js';
import { dialect } from '../src/dialect.js';
import { roles } from '../src/roles.js';
import { typeObjection, types } from '../src/types.js';

const STORED =
  `boolean; tinyint; smallint; int; INTEGER; bigint; real; double; double precision; decimal(10); decimal(10, 0)
  decimal(10, 2); varchar; varchar(5); char(3); varbinary; date; uuid; time; time(0); timestamp; timestamp(0); timestamp(6)
  timestamp with time zone; timestamp(3) with time zone`.split(/\s*[;\n]\s*/);

/** Holds what the integration declares of Trino against a server. */
export function declarationsHold(server: TrinoServer) {
  test('every column that shows in a result or moves it is an edge or a filter', async () => {
    const { seed, numRuns } = fuzzing(40);
    const lake = await server.createCatalog();
    const runOn = (sql, redrawn) => {
      const tables = Object.entries(TABLES).map(
        ([table, columns]) => `${table} (${columns}) as (values ${rowsOf(table, redrawn)})`,
      );
      return lake.run(ADMIN, `with ${tables} (${sql})`).catch(() => undefined);
    };
    const queries = Array.from({ length: numRuns }, (_, run) => generateQuery(seed * 1e6 + run, 'trino'));
    const { failures, seen } = await execute('trino', queries, runOn);
    expect(shortest(failures)).toEqual([]);
    expect(seen.valid).toBeGreaterThan(numRuns * 0.3);
    expect(seen.resolved).toBeGreaterThan(seen.valid * 0.9);
  });

  test("the dialect's functions are Trino's own", async () => {
    const lake = await server.createCatalog();
    const own = new Set((await lake.query(ADMIN, 'SHOW FUNCTIONS')).map(([name]) => name));
    // The grammar defines these, apart from the `to_` functions, whose plugin the test server lacks.
    const keywords =
      /^(array|coalesce|format|grouping|if|nullif|position|row|try|version|to_(char|date|timestamp)|json_(array|exists|object|query|value))$/;
    expect([...dialect.functions].filter((name) => !own.has(name) && !keywords.test(name))).toEqual([]);
  });

  test('two spellings are the same type exactly where Iceberg stores them alike, and what it lacks is refused', async () => {
    const lake = await server.createCatalog();
    await lake.query(ADMIN, 'CREATE SCHEMA s');
    await lake.query(ADMIN, `CREATE TABLE s.t (${STORED.map((type, at) => `c${at} ${type}`)})`);
    const stored = (await lake.query(ADMIN, 'DESCRIBE s.t')).map(([, type]) => type);
    const wrong = STORED.flatMap((one, i) =>
      STORED.flatMap((other, j) =>
        (relateTypes(one, other, types) === 'same') === (stored[i] === stored[j]) ? [] : `${one} / ${other}`,
      ),
    );
    expect([...wrong, ...STORED.filter(typeObjection)]).toEqual([]);
    for (const type of ['json', 'ipaddress', 'time with time zone', 'interval day to second']) {
      expect(typeObjection(type)).toBeDefined();
      await expect(lake.query(ADMIN, `CREATE TABLE s.u (c ${type})`), type).rejects.toThrow(/not supported/i);
    }
  });

  test("a reader's name is no pattern, and merged rules open none of the products' schemas", async () => {
    const lake = await server.createCatalog({ groups: { 'r&d (e.u.)': ['rosa'], 'r&d exux': ['remy'] } });
    const repo = libraryRepo()
      .append(LIBRARY.root, 'warehouse: trino\n')
      .replace(LIBRARY.loansPort, 'librarians', 'r&d (e.u.)');
    const own = { schemas: [], tables: [{ catalog: lake.name, privileges: ['SELECT'] }] };
    const merge = { file: 'own.json', text: JSON.stringify(own) };
    await lake.writeRules(roles(rolesRequest(repo.open(), PLATFORM, { catalog: lake.name, merge })));
    const schemas = ['sa_loans', 'sa_loans_private', 'sa_loans_other'];
    for (const schema of schemas) {
      await lake.query(ADMIN, `CREATE SCHEMA ${schema}`);
      await lake.query(ADMIN, `CREATE TABLE ${schema}.t (id integer)`);
    }
    const read = (user) => (schema) =>
      lake.query(user, `SELECT * FROM ${schema}.t`).then(
        () => 'read',
        ({ message }) => message.split(':')[0],
      );
    expect(await Promise.all(schemas.map(read('rosa')))).toEqual(['read', 'Access Denied', 'read']);
    expect(await Promise.all(schemas.map(read('remy')))).toEqual(['Access Denied', 'Access Denied', 'read']);
  });
}
