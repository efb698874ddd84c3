import { DuckDBInstance } from '@duckdb/node-api';
import { PGlite } from '@electric-sql/pglite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { readQuery } from '../../src/sql/index.js';
import { mutated } from './mutations.js';
import { generateQuery, TABLES } from './query-generator.js';
import { chooser, DIALECTS, names, read, shortest } from './support.js';

const { seed, numRuns } = fuzzing(600);
const INPUTS = Object.entries(TABLES).flatMap(([table, columns]) => columns.map((column) => `${table}.${column}`));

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

/** A schema of all tables. A value is marked with its column, and one column may be drawn again. */
function schemaSql(schema: string, redrawn?: string) {
  const cell = (input, row) => {
    const digit = 1 + chooser(INPUTS.indexOf(input) * 10 + row + (input === redrawn ? 5000 : 0)).below(3);
    return /\.(id|k)$/.test(input) ? `'${digit}'` : `'<${input}>${input === redrawn ? 'z' : 'a'}${digit}'`;
  };
  const tables = Object.entries(TABLES).map(([table, columns]) => {
    const rows = [0, 1, 2, 3].map((row) => `(${columns.map((column) => cell(`${table}.${column}`, row))})`);
    return `create table ${schema}.${table} (${columns.map((column) => `${column} text`)}); insert into ${schema}.${table} values ${rows};`;
  });
  return `create schema ${schema}; ${tables.join(' ')}`;
}

/** The same tables, of which only every other column is known. */
function readHalfKnown(sql: string, dialect: string) {
  return readQuery(sql, DIALECTS[dialect], ([id]) => ({
    id,
    columns: TABLES[id]?.filter((_, at) => at % 2) ?? [],
    open: true,
  }));
}

const covers = (refs, input) => names(refs).some((name) => name === input || name === input.replace(/\..*/, '.*'));
const cellsOf = ({ rows }, at) =>
  rows
    .map((row) => JSON.stringify(row[at]))
    .sort()
    .join();

/** Where the lineage falls short of what the runs show. */
function faultsOf(lineage, original, redraws) {
  const faults = lineage.missingColumns.map(({ name }) => `${name} is said to be missing`);
  if (lineage.complete && lineage.columns.length !== original.columns.length) return ['the number of columns is wrong'];
  original.columns.forEach((stored, at) => {
    const name = stored.toLowerCase();
    const listed = lineage.complete ? [lineage.columns[at]] : lineage.columns.filter((one) => one.name === name);
    const passed = lineage.passesOn.map((table) => ({ table, column: name, flow: 'copied' }));
    const isRepeated = original.columns.some((other, index) => index !== at && other.toLowerCase() === name);
    // A name that repeats says nothing about a column whose position is not known.
    if (!lineage.complete && isRepeated) return;
    if (listed.some((one) => one.name !== name && one.name !== '?column?' && !isRepeated && !/_\d+$/.test(name))) {
      faults.push(`${name} is called ${listed[0].name}`);
    }
    const from = listed.length > 0 ? listed.flatMap((one) => one.from) : passed;
    const cells = cellsOf(original, at);
    for (const input of INPUTS) {
      const passes = from.filter(({ flow }) => flow !== 'counted');
      if (cells.includes(`<${input}>`) && !covers(passes, input)) faults.push(`${name} shows ${input}`);
      const moves = redraws.has(input) && cellsOf(redraws.get(input), at) !== cells;
      if (moves && !covers([...from, ...lineage.filters], input)) faults.push(`${name} moves with ${input}`);
    }
  });
  return faults;
}

describe.each(['postgres', 'duckdb'])('%s', (dialect) => {
  let engine: Awaited<ReturnType<typeof ENGINES.postgres>>;
  const runIn = (schema, sql) => engine.run(`set search_path = '${schema}'; ${sql}`).catch(() => undefined);

  beforeAll(async () => {
    engine = await ENGINES[dialect]();
    await engine.run(
      [schemaSql('original'), ...INPUTS.map((input, at) => schemaSql(`redrawn_${at}`, input))].join(' '),
    );
  });
  afterAll(() => engine.close());

  /** The faults in the lineage of the queries that the warehouse accepts, and how many of them are understood. */
  async function execute(count: number, queryFor: (seed: number) => string) {
    const failures = [];
    const seen = { valid: 0, resolved: 0, halfKnown: 0 };
    for (let run = 0; run < count; run++) {
      const sql = queryFor(seed * 1e6 + run);
      const original = await runIn('original', sql);
      if (!original) continue;
      const [known, halfKnown] = [read(sql, dialect, TABLES), readHalfKnown(sql, dialect)];
      seen.valid++;
      if (known.unknown.length === 0) seen.resolved++;
      if (halfKnown.unknown.length === 0) seen.halfKnown++;
      const resolved = [known, halfKnown].filter(({ unknown }) => unknown.length === 0);
      const redraws = new Map();
      for (const [at, input] of INPUTS.entries()) {
        const isOpenQuestion = resolved.some(({ filters }) => !covers(filters, input));
        const result = isOpenQuestion && (await runIn(`redrawn_${at}`, sql));
        if (result) redraws.set(input, result);
      }
      for (const lineage of resolved) {
        const faults = faultsOf(lineage, original, redraws);
        if (faults.length > 0) failures.push(`${lineage === known ? '' : 'half known: '}${faults[0]} in ${sql}`);
      }
    }
    return { failures, seen };
  }

  test('every column that shows in a result or moves it is an edge or a filter', async () => {
    const { failures, seen } = await execute(numRuns, (run) => generateQuery(run, dialect));
    expect(shortest(failures)).toEqual([]);
    expect(seen.valid).toBeGreaterThan(numRuns * 0.4);
    expect(seen.resolved).toBeGreaterThan(seen.valid * 0.9);
    expect(seen.halfKnown).toBeGreaterThan(seen.valid * 0.4);
  });

  test('so it is in damaged queries that the warehouse still accepts, which the parser may misread', async () => {
    const { failures, seen } = await execute(numRuns * 5, (run) => mutated(generateQuery(run, dialect), run));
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
