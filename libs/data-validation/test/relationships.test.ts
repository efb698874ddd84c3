import { join } from 'node:path';
import { expect, test } from 'vitest';
import { validateContract } from '#data-validation';
import { parquet } from './parquet-files.js';
import {
  check,
  dataPackage,
  gist,
  gistOf,
  local,
  messages,
  object,
  odcs,
  onDisk,
  outcomes,
  resource,
} from './support.js';

const CSV = { 'loans.csv': 'book\n1\n', 'books.csv': 'isbn\n2\n' };
const BOOKS = object('books', [{ name: 'number', physicalName: 'isbn', id: 'p1', logicalType: 'integer' }], {
  id: 'o1',
});
const loans = (to: unknown, logicalType = 'integer') =>
  object('loans', [{ name: 'book', logicalType, relationships: [{ to }] }]);
const library = (to: unknown = 'books.number', type?: string) => odcs([loans(to, type), BOOKS]);

test.each(['books.number', 'schema/o1/properties/p1', '/schema/books/properties/number', '#/schema/o1/properties/p1'])(
  '%s passes though no key has a match: keys are never compared',
  async (reference) => {
    const report = await check(library(reference), CSV);
    expect(gist(report)).toBe('passed');
    expect(outcomes(report)['loans:loans.csv:relationship:loans.book->books.isbn']).toBe('Passed');
  },
);

test('the source and the target column must exist', async () => {
  const contract = odcs([
    object('loans', ['id', 'book:integer'], { relationships: [{ from: 'loans.book', to: 'books.number' }] }),
    BOOKS,
  ]);
  expect(await gistOf(contract, { ...CSV, 'loans.csv': 'id' })).toBe('violations KEY_MISSING');
  expect(await gistOf(contract, { ...CSV, 'books.csv': 'title' }, { asset: 'loans' })).toBe('violations KEY_MISSING');
});

test("a target's missing key names its likely cause", async () => {
  const report = await check(library(), { ...CSV, 'books.csv': 'ISBN' }, { asset: 'loans' });
  expect(messages(report)).toContain("'ISBN' differs from 'isbn' only in letter case");
});

test('for CSV the declared types must be compatible', async () => {
  expect(await gistOf(library('books.number', 'string'), CSV)).toBe('violations KEY_TYPES_DIFFER');
  expect(await gistOf(odcs([loans('books.isbn'), object('books', ['isbn:number'])]), CSV)).toBe('passed');
  expect(await gistOf(odcs([loans('books.isbn'), object('books', ['isbn'])]), CSV)).toBe('incomplete KEY_TYPE_UNKNOWN');
});

test("for Parquet the files' types count, in every file of the target", async () => {
  const contract = odcs([loans('books.isbn'), object('books', ['isbn'])], [local('{model}*.parquet')]);
  const files = { 'loans.parquet': await parquet('1 as book'), 'books1.parquet': await parquet('2::bigint as isbn') };
  expect(await gistOf(contract, files)).toBe('passed');
  expect(await gistOf(contract, { ...files, 'books2.parquet': await parquet("'2' as isbn") })).toBe(
    'violations KEY_TYPES_DIFFER',
  );
});

test('a nested key is looked up in Parquet, and is inconclusive in CSV', async () => {
  const objects = [loans('books.codes.isbn'), object('books', [object('codes', ['isbn:integer'])])];
  const inParquet = async (codes: string) =>
    gistOf(odcs(objects, [local('{model}.parquet')]), {
      'loans.parquet': await parquet('1 as book'),
      'books.parquet': await parquet(`${codes} as codes`),
    });
  expect(await inParquet("{'isbn': 1}")).toBe('passed');
  expect(await inParquet("[{'isbn': 1}]")).toBe('passed');
  expect(await inParquet("{'ean': 1}")).toBe('violations KEY_MISSING COLUMNS_UNDECLARED NOT_APPLICABLE');
  expect(await gistOf(odcs(objects), { ...CSV, 'books.csv': 'codes' })).toBe('incomplete KEY_TYPE_UNKNOWN');
});

test('names may hold dots and a hash', async () => {
  expect(
    await gistOf(odcs([loans('books.no. #'), object('books', ['no. #:integer'])]), { ...CSV, 'books.csv': 'no. #' }),
  ).toBe('passed');
});

test.each([
  ['a missing property', library('books.numbr'), "did you mean 'books.number'?"],
  ['a physical name', library('books.isbn'), 'refers to nothing'],
  ['a whole object', library('schema/o1'), 'refers to nothing'],
  ['keys of unequal length', library(['books.number', 'books.number']), 'from 1 column to 2'],
  ['no target', library(null), 'from 1 column to 0'],
  [
    'a missing resource',
    dataPackage(
      resource('a', ['x'], {}, { foreignKeys: [{ fields: 'x', reference: { resource: 'b', fields: 'x' } }] }),
    ),
    "no resource 'b'",
  ],
  [
    'a missing field',
    dataPackage(resource('a', ['x'], {}, { foreignKeys: [{ fields: 'x', reference: { fields: 'y' } }] })),
    "no field 'y'",
  ],
  [
    'foreign keys of unequal length',
    dataPackage(resource('a', ['x', 'y'], {}, { foreignKeys: [{ fields: ['x', 'y'], reference: { fields: ['x'] } }] })),
    'from 2 columns to 1',
  ],
])('%s makes the contract invalid, before any data is opened', async (_, contract, message) => {
  const report = await check(contract);
  expect([gist(report), report.results]).toEqual(['invalid CONTRACT_INVALID', []]);
  expect(messages(report)).toContain(message);
});

test('a target that cannot be read is inconclusive', async () => {
  const files = { 'loans.csv': 'book' };
  expect(await gistOf(library(), files, { asset: 'loans' })).toBe('incomplete TARGET_UNAVAILABLE');
  expect(await gistOf(library(), files)).toBe('unreadable TARGET_UNAVAILABLE INPUT_UNREADABLE');
});

test('a missing key does not hide an unavailable target', async () => {
  const { results } = await check(library(), { 'loans.csv': 'id' }, { asset: 'loans' });
  expect(results.filter(({ check }) => check === 'relationship').map(({ outcome }) => outcome)).toEqual([
    'Failed',
    'Inconclusive',
  ]);
});

test("--asset reads its targets' headers, and reports only on itself", async () => {
  const report = await check(library(), { ...CSV, 'books.csv': 'isbn,undeclared' }, { asset: 'loans' });
  expect(gist(report)).toBe('passed');
  expect(report.results.map(({ asset, check }) => `${asset} ${check}`)).toEqual([
    'loans membership',
    'loans order',
    'loans relationship',
  ]);
});

test.each([undefined, '', 'loans'])('a composite foreign key may refer to its own resource as %j', async (name) => {
  const foreignKeys = [{ fields: ['a', 'b'], reference: { resource: name, fields: ['b', 'a'] } }];
  const contract = (type: string) => dataPackage(resource('loans', ['a:string', `b:${type}`], {}, { foreignKeys }));
  expect(await gistOf(contract('string'), { 'loans.csv': 'a,b' })).toBe('passed');
  expect(await gistOf(contract('date'), { 'loans.csv': 'a,b' })).toBe('violations KEY_TYPES_DIFFER');
});

test.each(['other.yaml#/schema/o1/properties/p1', 'other.yml#books.number', 'https://example.invalid/c#books.number'])(
  'the external %s is unsupported, and contract validate rejects it',
  async (reference) => {
    const files = { ...CSV, 'other.yaml': library(), 'other.yml': library() };
    const report = await check(library(reference), files);
    expect(gist(report)).toBe('incomplete EXTERNAL_REFERENCE');
    expect(report.results.map(({ outcome }) => outcome)).toEqual(['Passed', 'Passed', 'Passed', 'Passed']);
    expect(await gistOf(library(reference), files, { asset: 'books' })).toBe('passed');
    const dir = onDisk({ ...files, 'c.yaml': library(reference) });
    expect(gist(await validateContract(join(dir, 'c.yaml')))).toBe('invalid EXTERNAL_REFERENCE');
  },
);
