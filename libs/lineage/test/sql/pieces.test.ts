import { expect, test, vi } from 'vitest';
import { fuzzing } from '#core/testing';
import { piecesOf } from '../../src/sql/parse/pieces.js';
import { mutated } from './mutations.js';
import { generateQuery, TABLES } from './query-generator.js';
import { names, read, shortest } from './support.js';

vi.mock('../../src/sql/parse/pieces.js', { spy: true });

function edges(sql: string, dialect = 'postgres') {
  const { columns, unknown } = read(sql, dialect);
  expect(unknown).toEqual([]);
  return columns.map(({ name, from }) => `${name} < ${names(from)}`);
}

test('a query gives the same answer in pieces as whole, also a damaged one', () => {
  const { seed, numRuns } = fuzzing(600);
  const differing = [];
  for (let run = seed * 1e6; run < seed * 1e6 + numRuns; run++) {
    const dialect = run % 3 ? 'duckdb' : 'postgres';
    const sound = generateQuery(run, dialect);
    const sql =
      [sound, mutated(sound, run), mutated(sound.replace(/ (from|union|where) /, ', $1 '), run)][run % 5] ??
      mutated(sound, run);
    const inPieces = JSON.stringify(read(sql, dialect, TABLES));
    vi.mocked(piecesOf).mockImplementationOnce((text) => ({ frame: [{ text, start: 0 }], items: [] }));
    if (inPieces !== JSON.stringify(read(sql, dialect, TABLES))) differing.push(sql);
    vi.mocked(piecesOf).mockReset();
  }
  expect(shortest(differing)).toEqual([]);
});

test('items of one form keep their own names and places', () => {
  const sql = 'select c.name as a, c.email as b, o.note as d, 1 as e from c, o';
  expect(edges(sql)).toEqual(['a < c.name', 'b < c.email', 'd < o.note', 'e < ']);
  expect(read(sql).columns.map(({ offset }) => sql[offset])).toEqual(['a', 'b', 'd', 'e']);
  expect(edges('select o.amt as z, 1 as e from c, o')).toEqual(['z < o.amt', 'e < ']);
});

test.each([
  ['postgres', 'select distinct (name), email, age from c'],
  ['postgres', 'select distinct on (city, id) name, email, age from c'],
  ['postgres', 'select name,(select email from c) as email,age from c'],
  ['postgres', 'select name, max(email) over w as email, age from c window w as (), v as (), u as ()'],
  ['postgres', 'select name, email, age from c, o, p order by 1, 2, 3'],
  ['duckdb', 'from c select name, email, age'],
  ['duckdb', 'select name, email, age, from c'],
  ['duckdb', "select name, {'a': email, 'b': 1} as email, [age, 1] as age from c"],
])('on %s, each comma of `%s` stays in its own list', (dialect, sql) => {
  expect(edges(sql, dialect)).toEqual(['name < c.name', 'email < c.email', 'age < c.age']);
});

test('what follows a trailing comma is no item', () => {
  const union = 'select 0 as a, 0 as b, 0 as c, 0 as d, union all from o';
  expect(edges(union, 'duckdb')).toEqual(['a < o.id', 'b < o.cid', 'c < o.amt', 'd < o.note']);
  expect(names(read('from c select email, name, where age', 'duckdb').filters)).toEqual(['c.age']);
  expect(edges('from c select name, email, limit (3)', 'duckdb')).toEqual(['name < c.name', 'email < c.email']);
  expect(read('select name, email, from c').unknown).toHaveLength(1);
});

test('a keyword before a dot stays one', () => {
  expect(edges('select case when id = 1 then email end.upper() as z from c', 'duckdb')).toEqual(['z < c.email,c.id']);
});

test('what only looks like an item is parsed with its query', () => {
  expect(read('select 1 as a limit 1, 2, 3').unknown).toHaveLength(1);
  expect(edges('select 1 as a except select amt from c, o, p')).toEqual(['a < ']);
});

test('what follows a stray end is not dropped', () => {
  expect(read('select 1 end, email from c').unknown).toEqual([
    { reason: "the SQL could not be parsed at 'end'", offset: 9 },
  ]);
});

test('a fault in an item is found at its place', () => {
  const sql = 'select name, email + , age from c';
  expect(read(sql).unknown).toEqual([{ reason: "the SQL could not be parsed at ','", offset: sql.lastIndexOf(',') }]);
});
