import { readQuery } from '../../src/sql/index.js';
import { TABLES } from './query-generator.js';
import { chooser, names, parserFor, read } from './support.js';

/** Runs a query on the tables of `rowsOf`, and gives `undefined` if the warehouse refuses it. */
type Runner = (sql: string, redrawn?: string) => Promise<{ columns: string[]; rows: unknown[][] } | undefined>;

export const INPUTS = Object.entries(TABLES).flatMap(([table, columns]) =>
  columns.map((column) => `${table}.${column}`),
);

/** A table's rows, for `VALUES`. A value is marked with its column, and one column may be drawn again. */
export function rowsOf(table: string, redrawn?: string) {
  const cell = (input, row) => {
    const digit = 1 + chooser(INPUTS.indexOf(input) * 10 + row + (input === redrawn ? 5000 : 0)).below(3);
    return /\.(id|k)$/.test(input) ? `'${digit}'` : `'<${input}>${input === redrawn ? 'z' : 'a'}${digit}'`;
  };
  return [0, 1, 2, 3].map((row) => `(${TABLES[table].map((column) => cell(`${table}.${column}`, row))})`).join();
}

/** The same tables, of which only every other column is known. */
function readHalfKnown(sql: string, dialect: string) {
  return readQuery(sql, parserFor(dialect), ([id]) => ({
    id,
    columns: TABLES[id]?.filter((_, at) => at % 2) ?? [],
    open: true,
  }));
}

export const covers = (refs, input) =>
  names(refs).some((name) => name === input || name === input.replace(/\..*/, '.*'));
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

/** The faults in the lineage of the queries that the warehouse accepts, and how many of them are understood. */
export async function execute(dialect: string, queries: string[], runOn: Runner) {
  const failures = [];
  const seen = { valid: 0, resolved: 0, halfKnown: 0 };
  for (const sql of queries) {
    const original = await runOn(sql);
    if (!original) continue;
    const [known, halfKnown] = [read(sql, dialect, TABLES), readHalfKnown(sql, dialect)];
    seen.valid++;
    if (known.unknown.length === 0) seen.resolved++;
    if (halfKnown.unknown.length === 0) seen.halfKnown++;
    const resolved = [known, halfKnown].filter(({ unknown }) => unknown.length === 0);
    const redraws = new Map();
    for (const input of INPUTS) {
      const isOpenQuestion = resolved.some(({ filters }) => !covers(filters, input));
      const result = isOpenQuestion && (await runOn(sql, input));
      if (result) redraws.set(input, result);
    }
    for (const lineage of resolved) {
      const faults = faultsOf(lineage, original, redraws);
      if (faults.length > 0) failures.push(`${lineage === known ? '' : 'half known: '}${faults[0]} in ${sql}`);
    }
  }
  return { failures, seen };
}
