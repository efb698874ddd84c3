import { describe, expect, test } from 'vitest';
import { tableNames, UNKNOWN_VALUE } from '../../src/sql/index.js';
import { DIALECTS, names, read } from './support.js';

/** Each output column with its sources, of a query that must be understood. */
function edges(sql: string, dialect?: string) {
  const { columns, unknown, missingColumns } = read(sql, dialect);
  expect({ unknown, missingColumns }).toEqual({ unknown: [], missingColumns: [] });
  return columns.map(({ name, from }) => `${name}: ${names(from).join(' ')}`.trim()).join('; ');
}

const reasons = (sql: string, dialect?: string) => read(sql, dialect).unknown.map(({ reason }) => reason);

describe.each(['postgres', 'duckdb'])('%s', (dialect) => {
  test.each([
    ['with c as (select email as name from c) select name from c', 'name: c.email'],
    ['select b from (select name, email from c) as t (a, b)', 'b: c.email'],
    ['select name from (select email from c) as map (name)', 'name: c.email'],
    ['select name from c union all select note from o', 'name: c.name o.note'],
    ['select name from c except select note from o', 'name: c.name'],
    ['select id from c left join o using (id)', 'id: c.id'],
    ['select id from c right join o using (id)', 'id: o.id'],
    ['select (select email || max(note) from o) as x from c', 'x: c.email o.note'],
    ['select exists (select * from o where cid = c.id) as x from c', 'x:'],
    ['select to_json(t) as x from (select name, email from c) t', 'x: c.email c.name'],
    ['select (c).city from c', 'city: c.city'],
    ['select (addr).street, tags[id] as tag from p', 'street: p.addr; tag: p.id p.tags'],
    ["select js -> 'a' ->> 'b' as x, lower(js -> 'a') as y from p", 'x: p.js; y: p.js'],
    ['select sum(age) over (w order by id) as x from c window w as (partition by city)', 'x: c.age c.city c.id'],
    ["select max(age) filter (where city = 'a') as x from c", 'x: c.age c.city'],
    ['select email isnull as x, current_date as d, current_schema as s from c', 'x: c.email; d:; s:'],
    ['select interval - 1 as x from (select age as interval from c) t', 'x: c.age'],
    ['select top, current_timestamp(3) as t from (select age as top from c) t', 'top: c.age; t:'],
    ['select sum(age) over (order by id rows 1 preceding exclude current row) as x from c', 'x: c.age c.id'],
    ['select email.id from (select id, email from c) email', 'id: c.id'],
    ['select s.c.email from s.c', 'email: c.email'],
    ['select u.t from p, unnest(tags) as u (t)', 't: p.tags'],
    ["select $q$ ' $q$ || E'\\' --' || email /* /* */ name */ as x from c", 'x: c.email'],
    ["select E'a'\n'\\' ' || email as x from c -- '", 'x: c.email'],
    ['\uFEFFselect 1 as a, -- name\r email as "é😀" from c;', 'a:; é😀: c.email'],
    [
      'with recursive r (a, b, d) as (select name, city, email from c union all select b, d, a from r) select a from r',
      'a: c.city c.email c.name',
    ],
  ])('%s', (sql, expected) => expect(edges(sql, dialect)).toBe(expected));

  test('only count stops a value', () => {
    const sql = 'select email, md5(email) a, count(distinct email) + 1 b, count(email) || min(email) d from c';
    expect(read(sql, dialect).columns.map(({ from }) => from[0].flow)).toEqual([
      'copied',
      'derived',
      'counted',
      'derived',
    ]);
  });

  test.each([
    ['select name from c join o on c.id = cid where age > 1', 'c.age c.id o.cid'],
    ['select city as town, max(age) from c group by town', 'c.city'],
    ['select name, city from c group by rollup (2) order by 1', 'c.city c.name'],
    ['select name as city from c order by city', 'c.name'],
    ['select name from c union select note from o', 'c.name o.note'],
    ['select distinct on (city) name from c', 'c.city'],
    ['select unnest(tags) as t from p', 'p.tags'],
  ])('the filters of %s', (sql, expected) => expect(names(read(sql, dialect).filters).join(' ')).toBe(expected));

  test('a star is no use of a column, unless its position matters', () => {
    const sql = 'with a as (select * from c) select city, count(*) from a';
    expect(read(sql, dialect).uses).toEqual([{ table: 'c', column: 'city', offset: sql.indexOf('city') }]);
    expect(read('select id from (select * from o union all select * from p) u', dialect).uses).toHaveLength(8);
  });

  test('a column that is not there has its place and its tables', () => {
    const sql = "with a as (select * from c)\r\nselect '😀', town from a";
    expect(read(sql, dialect).missingColumns).toEqual([{ name: 'town', offset: sql.indexOf('town'), tables: ['c'] }]);
  });

  test('an open table has any column', () => {
    expect(edges('select email, other, to_json(t.*) as j from c, raw.t', dialect)).toMatch(
      /^email: c.email; other: raw.t.other; j: raw.t.\*$/,
    );
    expect(read('select * from raw.t', dialect)).toMatchObject({ passesOn: ['raw.t'], complete: false, unknown: [] });
  });

  test('an unknown function spoils its own column', () => {
    const { columns, unknown } = read('select city, tools.lower(name) as x from c', dialect);
    const reason = "the function 'tools.lower' may read more than its arguments";
    expect(columns.map((column) => column.unknown)).toEqual([undefined, reason]);
    expect(unknown).toMatchObject([{ reason }]);
  });

  test.each([
    ["select query_to_xml('select 1', true, true, '')", /query_to_xml/],
    ["select * from read_csv('a')", /read_csv/],
    ['select * from c union all select * from raw.t', /by position/],
    ['select a from raw.t as t (a)', /by position/],
    ['select * from c natural join raw.t', /natural join/],
    ['select name into t from c', /into/],
    ['with d as (delete from c returning *) select * from d', /statement/],
    ['select 1; select 2', /single query/],
    ['select text "x" from raw.t', /alias without AS/],
    ['select U&"\\0065mail" from c', /Unicode/],
    ["select 'a from c", /never closed/],
    ['select x: email from c', /JsonAccess|parsed/],
    ['select (addr).* from p', /could not be parsed/],
    [`select a_${UNKNOWN_VALUE} from c`, /only when dbt runs/],
  ])('%s is unknown', (sql, reason) => expect(reasons(sql, dialect).join()).toMatch(reason));
});

test.each([
  ['select "Email" from mixed', 'Email: mixed.Email'],
  [`select ${'x'.repeat(70)} as a from mixed`, `a: mixed.${'x'.repeat(63)}`],
  [
    'select lower(name), age::text, (select note from o), 1 from c',
    'lower: c.name; age: c.age; note: o.note; ?column?:',
  ],
  ['select e.key, t from p, jsonb_each(js) e, unnest(tags) t', 'key: p.js; t: p.tags'],
  ['select * from (select note, id from o) a join (select id from c) b using (id)', 'id: c.id o.id; note: o.note'],
])('Postgres: %s', (sql, expected) => expect(edges(sql)).toBe(expected));

test('Postgres calls a function on a row that is written like its column', () => {
  expect(names(read('select o.to_json from o').columns[0].from)).toEqual(['o.amt', 'o.cid', 'o.id', 'o.note']);
});

test.each([
  ['select EMAIL from mixed', 'email: mixed.Email'],
  ['select v.* from c, lateral (values (email, name)) v', 'col0: c.email; col1: c.name'],
  ['select (select column1 from (values (1))) as x from (select email as column1 from c)', 'x: c.email'],
  [
    'select email as e, e.lower() as x, name as city, city as y from c',
    'e: c.email; x: c.email; city: c.name; y: c.city',
  ],
  ['select * exclude (id, cid) replace (amt as note) from o', 'amt: o.amt; note: o.amt'],
  ["select lag(name ignore nulls) over (order by id) as x, city glob 'a*' as y from c", 'x: c.id c.name; y: c.city'],
  ['select id_1 from (from c, o)', 'id_1: o.id'],
  ['select name as a from c union all by name select note as b, id as a from o', 'a: c.name o.id; b: o.note'],
  ['select list_transform(tags, js -> js || id) as x, addr.street from p', 'x: p.id p.tags; street: p.addr'],
  ['select c.name, note from c positional join o', 'name: c.name; note: o.note'],
  ['select * from (select name, id from c) c anti join o using (id)', 'name: c.name; id: c.id'],
  ["from (select id, city, age from c) pivot (max(age) for city in ('A'))", 'id: c.id; a: c.age c.city'],
  ['from o unpivot (v for n in (cid, amt))', 'id: o.id; note: o.note; n:; v: o.amt o.cid'],
])('DuckDB: %s', (sql, expected) => expect(edges(sql, 'duckdb')).toBe(expected));

test.each(["select columns('e.*') from c", 'select unnest(addr) from p', 'select addr.* from p', "from 'a.csv'"])(
  'DuckDB: the columns of %s are unknown',
  (sql) => expect(read(sql, 'duckdb')).toMatchObject({ complete: false, unknown: [{}] }),
);

test.each([
  ['select o.*, id from c left join o using (id)', 'cid: o.cid; amt: o.amt; note: o.note; id: c.id'],
  ['select "EMAIL" from lake.s.mixed', 'email: mixed.Email'],
  ['select transform(tags, id -> id || js) as x, addr.street from p', 'x: p.js p.tags; street: p.addr'],
  ['select k, n from p cross join unnest(js) with ordinality as u (k, v, n)', 'k: p.js; n: p.js'],
  ["select listagg(name, ',') within group (order by id) as x from c", 'x: c.id c.name'],
  ['select try_cast(age as decimal(9, 2)) + interval \'1\' day as x, "$path" as y from c', 'x: c.age; y:'],
  ['select cast(row(name) as row(a varchar)).a from c offset 1 limit 2', 'a: c.name'],
])('Trino: %s', (sql, expected) => expect(edges(sql, 'trino')).toBe(expected));

test.each([
  "select * from table(system.query(query => 'select 1'))",
  'select * from c match_recognize (measures a.email as x pattern (a) define a as true)',
  'with function f(a int) returns int return a select f(id) from c',
])('Trino: %s is unknown', (sql) => expect(reasons(sql, 'trino')).toHaveLength(1));

test('SQL that cannot be read still names its tables', () => {
  const sql = `with a as (select t.x, 'from s.no' from s.one t, "S".two join (only s.three, a) on t.y is distinct from t.z, s.four) ?`;
  const tables = ['s.one', 'S.two', 's.three', 's.four'];
  expect(read(sql).tables.map(({ table }) => table)).toEqual(tables);
  expect(tableNames('update s.t set a = 1, b = 2', DIALECTS.postgres)).toEqual([{ name: ['s', 't'], offset: 7 }]);
});

test.each([
  ['a long chain', `select ${'name || '.repeat(20_000)} name from c`, /too deeply/],
  ['deep brackets', `select ${'('.repeat(5000)}1${')'.repeat(5000)}`, /too deeply/],
  ['a long text', `select ${'1, '.repeat(400_000)} 1`, /million/],
  ['doubling stars', `${'select *, * from ('.repeat(30)}select 1 a${') t'.repeat(30)}`, /too large/],
  ['endless backtracking', `select ${'cast('.repeat(45)}a`, /too long|parsed/],
])('%s is unknown, and the next query is read', (_, sql, reason) => {
  expect(reasons(sql).join()).toMatch(reason);
  expect(edges('select email from c')).toBe('email: c.email');
});
