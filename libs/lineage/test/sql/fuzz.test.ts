import { expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { mutated } from './mutations.js';
import { generateQuery, TABLES } from './query-generator.js';
import { read, shortest } from './support.js';

const { seed, numRuns } = fuzzing(600);

function faultOf(sql: string, dialect: string, tables) {
  const { columns, uses, unknown, missingColumns, complete, passesOn, ...rest } = read(sql, dialect, tables);
  const placed = [...columns, ...uses, ...unknown, ...missingColumns, ...rest.tables];
  if (placed.some(({ offset }) => !(offset >= 0 && offset <= sql.length))) return 'a place is outside the text';
  const isSilent = unknown.length === 0;
  if (isSilent && !complete && passesOn.length === 0) return 'columns are left out without a reason';
  return isSilent && columns.some((column) => column.unknown) ? 'only a column is said to be unknown' : undefined;
}

test('damaged queries give an answer or a reason', () => {
  const failures = [];
  for (let run = seed * 1e6; run < seed * 1e6 + numRuns; run++) {
    const dialect = ['postgres', 'duckdb', 'trino'][run % 3];
    const sql = mutated(generateQuery(run, run % 10 < 8 ? dialect : 'duckdb'), run);
    try {
      const fault = faultOf(sql, dialect, run % 4 ? TABLES : {});
      if (fault) failures.push(`${fault} in ${sql}`);
    } catch (cause) {
      failures.push(`${cause.stack} in ${sql}`);
    }
  }
  expect(shortest(failures)).toEqual([]);
});
