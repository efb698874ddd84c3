import { expect, test } from 'vitest';
import { names, read } from './support.js';

function edges(sql: string, dialect = 'postgres') {
  const { columns, unknown } = read(sql, dialect);
  expect(unknown).toEqual([]);
  return columns.map(({ name, from }) => `${name} < ${names(from)}`);
}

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

test('what only looks like an item is parsed with its query', () => {
  expect(read('select 1 as a limit 1, 2, 3').unknown).toHaveLength(1);
  expect(edges('select 1 as a except select amt from c, o, p')).toEqual(['a < ']);
});

test('a fault in an item is found at its place', () => {
  const sql = 'select name, email + , age from c';
  expect(read(sql).unknown).toEqual([{ reason: "the SQL could not be parsed at ','", offset: sql.lastIndexOf(',') }]);
});
