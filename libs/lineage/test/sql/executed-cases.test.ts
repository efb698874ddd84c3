import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';
import { names, read } from './support.js';

const FILE = `${PROJECT_ROOT}../shared/faults/sql-cases.json`;

test.skipIf(!existsSync(FILE)).each(['postgres', 'duckdb'])('no edge of an executed %s query is missed', (dialect) => {
  const cases = JSON.parse(readFileSync(FILE, 'utf8')).filter((one) => one.dialect === dialect);
  const results = cases.map((one) => ({ ...one, result: read(`select * from (${one.sql}) as result`, dialect) }));
  const resolved = results.filter(({ result }) => result.unknown.length === 0);
  const missed = resolved.flatMap(({ name, columns, result }) =>
    Object.entries(columns).flatMap(([output, { copied, moves }]) => {
      const from = names(result.columns.find((column) => column.name === output)?.from ?? []);
      const chooses = names(result.filters);
      const lost = [...copied, ...moves.filter((input) => !chooses.includes(input))];
      return lost.filter((input) => !from.includes(input)).map((input) => `${name}: ${output} from ${input}`);
    }),
  );
  expect(missed).toEqual([]);
  expect(resolved.length).toBeGreaterThanOrEqual(cases.length * 0.9);
});
