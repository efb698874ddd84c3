import { DuckDBInstance } from '@duckdb/node-api';
import { PGlite } from '@electric-sql/pglite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { mutated } from './mutations.js';
import { covers, execute, INPUTS, rowsOf } from './oracle.js';
import { generateQuery, TABLES } from './query-generator.js';
import { DIALECTS, names, read, shortest } from './support.js';

const { seed, numRuns } = fuzzing(600);

const ENGINES = {
  async postgres() {
    const database = await PGlite.create();
    const run = async (sql) => {
      const { fields, rows } = (await database.exec(sql, { rowMode: 'array' })).at(-1);
      return { columns: fields.map(({ name }) => name), rows };
    };
    return { run, close: () => database.close() };
  },
  async duckdb() {
    const instance = await DuckDBInstance.create(':memory:', { threads: '1', autoinstall_known_extensions: 'false' });
    const connection = await instance.connect();
    const run = async (sql) => {
      const reader = await connection.runAndReadAll(sql);
      return { columns: reader.columnNames(), rows: reader.getRowsJson() };
    };
    return { run, close: () => instance.closeSync() };
  },
};

function schemaSql(schema: string, redrawn?: string) {
  const tables = Object.entries(TABLES).map(([table, columns]) => {
    const definition = `${schema}.${table} (${columns.map((column) => `${column} text`)})`;
    return `create table ${definition}; insert into ${schema}.${table} values ${rowsOf(table, redrawn)};`;
  });
  return `create schema ${schema}; ${tables.join(' ')}`;
}

const seeds = (count: number) => Array.from({ length: count }, (_, run) => seed * 1e6 + run);

describe.each(['postgres', 'duckdb'])('%s', (dialect) => {
  let engine: Awaited<ReturnType<typeof ENGINES.postgres>>;
  const runIn = (schema, sql) => engine.run(`set search_path = '${schema}'; ${sql}`).catch(() => undefined);
  const runOn = (sql, redrawn) => runIn(redrawn ? `redrawn_${INPUTS.indexOf(redrawn)}` : 'original', sql);

  beforeAll(async () => {
    engine = await ENGINES[dialect]();
    await engine.run(
      [schemaSql('original'), ...INPUTS.map((input, at) => schemaSql(`redrawn_${at}`, input))].join(' '),
    );
  });
  afterAll(() => engine.close());

  test('every column that shows in a result or moves it is an edge or a filter', async () => {
    const { failures, seen } = await execute(
      dialect,
      seeds(numRuns).map((run) => generateQuery(run, dialect)),
      runOn,
    );
    expect(shortest(failures)).toEqual([]);
    expect(seen.valid).toBeGreaterThan(numRuns * 0.4);
    expect(seen.resolved).toBeGreaterThan(seen.valid * 0.9);
    expect(seen.halfKnown).toBeGreaterThan(seen.valid * 0.4);
  });

  test('so it is in damaged queries that the warehouse still accepts, which the parser may misread', async () => {
    const { failures, seen } = await execute(
      dialect,
      seeds(numRuns * 5).map((run) => mutated(generateQuery(run, dialect), run)),
      runOn,
    );
    // DuckDB accepts any name in a CTE that nothing reads.
    const isIdle = (failure) => dialect === 'duckdb' && /said to be missing in .*\bwith /.test(failure);
    expect(shortest(failures.filter((failure) => !isIdle(failure)))).toEqual([]);
    expect(seen.resolved).toBeGreaterThan(numRuns * 0.1);
  });

  test.runIf(dialect === 'postgres')('the columns used are those that pg_depend records for a view', async () => {
    const failures = [];
    let compared = 0;
    for (let run = 0; run < numRuns; run++) {
      const sql = generateQuery(seed * 1e6 + run, dialect, { stars: false });
      const recorded = await runIn(
        'original',
        `drop view if exists v; create view v as ${sql};
        select distinct refobjid::regclass::text, attname::text
        from pg_depend join pg_rewrite on objid = pg_rewrite.oid and ev_class = 'v'::regclass and refobjid <> ev_class
        left join pg_attribute on (attrelid, attnum) = (refobjid, refobjsubid)
        where classid = 'pg_rewrite'::regclass and refclassid = 'pg_class'::regclass`,
      );
      const { uses, tables, unknown } = read(sql, dialect, TABLES);
      if (!recorded || unknown.length > 0) continue;
      compared++;
      const columns = recorded.rows.filter(([, column]) => column).map((row) => row.join('.'));
      const missed = columns.filter((column) => !covers(uses, column));
      // A list of aliases uses columns by position, and a table's name may stand for its row. Neither is recorded.
      const isExact =
        !/ as \w+ \(|group by (name|a)\b|order by .*\bname\.|(?<!from|join|as)[ (,]"?[ct]"?(?![.\w"])/i.test(sql);
      const extra = isExact ? names(uses).filter((column) => !columns.includes(column)) : [];
      const tablesOf = (list) => [...new Set(list)].sort().join();
      const sameTables = tablesOf(tables.map(({ table }) => table)) === tablesOf(recorded.rows.map(([table]) => table));
      if (missed.length + extra.length > 0 || !sameTables) failures.push(`missed ${missed}, extra ${extra} in ${sql}`);
    }
    expect(shortest(failures)).toEqual([]);
    expect(compared).toBeGreaterThan(numRuns * 0.4);
  });

  test("the dialect's functions are the warehouse's own", async () => {
    const catalog =
      dialect === 'postgres' ? 'select proname from pg_proc' : 'select function_name from duckdb_functions()';
    const own = new Set((await engine.run(catalog)).rows.flat());
    // The grammar itself defines these.
    const keywords =
      /^(array|coalesce|date|greatest|least|grouping(_id)?|if(null)?|nullif|row|trim|try|unnest|version|percentile_\w+|json_(array|exists|value|query))$/;
    expect([...DIALECTS[dialect].functions].filter((name) => !own.has(name) && !keywords.test(name))).toEqual([]);
  });
});
