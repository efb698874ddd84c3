import { DuckDBInstance } from '@duckdb/node-api';
import { PGlite } from '@electric-sql/pglite';
import { expect, test } from 'vitest';
import { BUILT_IN } from '#integrations';
import { relateTypes as relateIn } from '../src/types/relate.js';

const WAREHOUSES = BUILT_IN.flatMap(({ warehouses }) => warehouses ?? []);
const relateTypes = (before: string, after: string, warehouse: string) =>
  relateIn(before, after, WAREHOUSES.find(({ name }) => name === warehouse)?.types);

const split = (text: string) => text.split(/\s*[;\n]\s*/);

const COMMON = split(`smallint; int2; int; INTEGER; int4; bigint; int8; bool; Boolean; real; float4; float; float8
  double  precision; float(24); float(25); numeric; decimal; numeric(18,3); DECIMAL (18, 3); dec(10); numeric(10,0)
  text; varchar; character varying; char varying; date; time; time without time zone; timetz; time with time zone
  timestamp; timestamp without time zone; timestamptz; TIMESTAMP WITH TIME ZONE; uuid; bytea; int[]; integer [ ]; int4 array`);
const POSTGRES =
  split(`char; character(1); char(2); varchar(3); character varying (3); varchar(4); varchar(3) array; varchar(3)[]
  timestamp(3); timestamp (3) with time zone; timestamptz(3); timestamp(6); varbit(3); bit varying(3); json; jsonb`);
const DUCKDB =
  split(`tinyint; int1; short; int16; signed; int32; long; int64; hugeint; int128; double; logical; string; char
  character; bpchar; datetime; blob; binary; varbinary; uinteger`);

function expectAgreement(warehouse: string, spellings: string[], resolved: unknown[]) {
  const wrong = spellings.flatMap((one, i) =>
    spellings.flatMap((other, j) =>
      (relateTypes(one, other, warehouse) === 'same') === (resolved[i] === resolved[j]) ? [] : `${one} / ${other}`,
    ),
  );
  expect(wrong).toEqual([]);
}

const tableOf = (spellings: string[]) => `CREATE TABLE t (${spellings.map((type, index) => `c${index} ${type}`)})`;

test('two spellings are the same type exactly where Postgres says so', async () => {
  const [spellings, database] = [[...COMMON, ...POSTGRES], new PGlite()];
  await database.exec(tableOf(spellings));
  const { rows } = await database.query<{ type: string }>(
    "SELECT format_type(atttypid, atttypmod) AS type FROM pg_attribute WHERE attrelid = 't'::regclass AND attnum > 0 ORDER BY attnum",
  );
  await database.close();
  expectAgreement(
    'postgres',
    spellings,
    rows.map(({ type }) => type),
  );
});

test('two spellings are the same type exactly where DuckDB says so', async () => {
  const [spellings, database] = [[...COMMON, ...DUCKDB], await (await DuckDBInstance.create()).connect()];
  await database.run(tableOf(spellings));
  const described = await database.runAndReadAll('DESCRIBE t');
  database.closeSync();
  expectAgreement(
    'duckdb',
    spellings,
    described.getRows().map(([, type]) => type),
  );
});

test.each([
  ['smallint', 'int8'],
  ['uinteger', 'bigint'],
  ['usmallint', 'ubigint'],
  ['varchar(3)', 'character varying(4)'],
  ['varchar(3)', 'text'],
  ['char(2)', 'varchar(2)'],
  ['numeric(10,2)', 'numeric(12,4)'],
  ['numeric(10,2)', 'numeric'],
  ['real', 'float'],
  ['timestamp(3)', 'timestamp'],
  ['int[]', 'bigint[]'],
])('%s to %s is wider, and the way back is not', (narrow, wide) => {
  expect([relateTypes(narrow, wide, 'postgres'), relateTypes(wide, narrow, 'postgres')]).toEqual(['wider', 'other']);
});

test.each([
  ['numeric(10,2)', 'numeric(10,4)'],
  ['integer', 'numeric'],
  ['integer', 'ubigint'],
  ['integer', 'integer[]'],
  ['date', 'timestamp'],
  ['timestamp', 'timestamptz'],
  ['json', 'jsonb'],
  ['"Mood"', '"mood"'],
  ["enum('a b')", "enum('a  b')"],
  ['vector(3)', 'vector(4)'],
])('%s and %s are different types either way', (one, other) => {
  expect([relateTypes(one, other, 'postgres'), relateTypes(other, one, 'postgres')]).toEqual(['other', 'other']);
});

test('a numeric without sizes is not unlimited on DuckDB', () => {
  expect(relateTypes('numeric(20,2)', 'numeric', 'duckdb')).toBe('other');
});
