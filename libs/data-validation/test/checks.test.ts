import { describe, expect, test } from 'vitest';
import { formatDataReport } from '#data-validation';
import { parquet } from './parquet-files.js';
import {
  check,
  custom,
  dataPackage,
  gist,
  gistOf,
  local,
  messages,
  object,
  odcs,
  outcomes,
  resource,
  tableFile,
} from './support.js';

const loans = (more = {}) => odcs([object('loans', ['id!', 'title', 'due'], more)]);
const withHeader = (contract: string, header: string) => gistOf(contract, { 'loans.csv': `${header}\n` });

describe('membership and order', () => {
  test('compare with physicalName, else name, in exact letter case', async () => {
    const contract = odcs([object('loans', [{ name: 'id', physicalName: 'loan_id', required: true }, 'title'])]);
    expect(await withHeader(contract, 'loan_id,title')).toBe('passed');
    expect(await withHeader(contract, 'id,title')).toBe('violations COLUMNS_MISSING COLUMNS_UNDECLARED');
    expect(await withHeader(contract, 'loan_id,Title')).toBe('violations COLUMNS_UNDECLARED CAUSE_LETTER_CASE');
  });

  test('never fill names in from the contract', async () => {
    const report = await check(loans(), { 'loans.csv': '1,Emma,2027-01-01\n' });
    expect(report.results[0]).toMatchObject({
      outcome: 'Failed',
      evidence: { actual: { entries: ['1', 'Emma', '2027-01-01'] } },
    });
  });

  test('a blank name fails, even where extra columns are allowed', async () => {
    expect(await withHeader(loans(custom({ allowAdditionalProperties: true })), 'id, ,due')).toBe(
      'violations NAME_BLANK',
    );
  });

  test('a duplicate fails membership and leaves order inconclusive', async () => {
    const report = await check(loans(), { 'loans.csv': 'id,title,id\n' });
    expect(outcomes(report)).toEqual({
      'loans:loans.csv:membership': 'Failed',
      'loans:loans.csv:order': 'Inconclusive',
    });
    expect(report).toMatchObject({ passed: false, isComplete: false, hasViolations: true });
  });

  test('evidence holds ten entries and the full count', async () => {
    const extra = Array.from({ length: 25 }, (_, index) => `c${index}`);
    const [{ evidence }] = (await check(loans(), { 'loans.csv': extra.join() })).results;
    expect(evidence.additional).toEqual({ count: 25, entries: extra.slice(0, 10) });
    expect(evidence.missing).toEqual({ count: 1, entries: ['id'] });
  });
});

describe('ODCS', () => {
  test.each([
    ['id,title,due', 'passed'],
    ['id,due', 'passed'],
    ['title,due', 'violations COLUMNS_MISSING'],
    ['id,title,fee', 'violations COLUMNS_UNDECLARED'],
    ['due,id', 'violations ORDER_DIFFERS'],
  ])('by default, %s: %s', async (header, expected) => {
    expect(await withHeader(loans(), header)).toBe(expected);
  });

  test.each(['packata', 'datapatchbay', undefined])('the policies of vendor %s change that', async (vendor) => {
    const open = loans(custom({ allowAdditionalProperties: true }, vendor));
    expect(await withHeader(open, 'fee,id,shelf,title,due')).toBe('passed');
    expect(await withHeader(open, 'due,fee,id')).toBe('violations ORDER_DIFFERS');
    expect(await withHeader(loans(custom({ enforcePropertyOrder: false }, vendor)), 'due,id')).toBe('passed');
  });

  test("another vendor's policies are ignored", async () => {
    expect(await withHeader(loans(custom({ enforcePropertyOrder: false }, 'acme')), 'due,id')).toBe(
      'violations ORDER_DIFFERS',
    );
  });

  test('a lenient pass says when it found no declared column', async () => {
    const contract = odcs([object('loans', ['id'], custom({ allowAdditionalProperties: true }))]);
    expect(await withHeader(contract, 'ID')).toBe('passed NO_DECLARED_COLUMN CAUSE_LETTER_CASE NOT_APPLICABLE');
  });
});

describe('Data Package', () => {
  const HEADERS = {
    same: 'id,title',
    swapped: 'title,id',
    more: 'id,title,fee',
    fewer: 'id',
    mixed: 'id,fee',
    none: 'fee',
  };

  test.each([
    [undefined, ['same']],
    ['exact', ['same']],
    ['equal', ['same', 'swapped']],
    ['subset', ['same', 'swapped', 'more']],
    ['superset', ['same', 'swapped', 'fewer']],
    ['partial', ['same', 'swapped', 'more', 'fewer', 'mixed']],
    [['equal'], ['same', 'swapped']],
  ])('fieldsMatch %s passes %s', async (fieldsMatch, passing) => {
    const contract = dataPackage(resource('loans', ['id', 'title'], {}, { fieldsMatch }));
    for (const [name, header] of Object.entries(HEADERS)) {
      expect(await withHeader(contract, header), name).toMatch(passing.includes(name) ? /^passed/ : /^violations/);
    }
  });

  test('a field that is declared twice is valid, and one column does not satisfy both', async () => {
    expect(await withHeader(dataPackage(resource('loans', ['id', 'id'])), 'id')).toBe('violations COLUMNS_MISSING');
  });
});

test('in a table file every column is mandatory, and extra columns and order are free', async () => {
  const run = (header: string) =>
    gistOf(tableFile('id:integer', 'title:text'), { 'a.csv': header }, { data: ['a.csv'] });
  expect(await run('fee,title,id')).toBe('passed');
  expect(await run('id,fee')).toBe('violations COLUMNS_MISSING');
});

describe('types', async () => {
  const VALUES = {
    flag: 'true',
    whole: '1::bigint',
    unsigned: '1::utinyint',
    real: '1.5::double',
    money: '1.5::decimal(9,2)',
    count: '1::decimal(20,0)',
    text: "'a'",
    uuid: 'uuid()',
    bytes: "'a'::blob",
    json: "'{}'::json",
    day: "date '2027-01-01'",
    clock: "time '10:00'",
    moment: "timestamp '2027-01-01'",
    nanos: "'2027-01-01'::timestamp_ns",
    span: 'interval 1 day',
    words: "['a']",
    numbers: '[1.5::float]',
    map: "map {'a': 1}",
    struct: "{'a': 1}",
  };
  const files = {
    'a.parquet': await parquet(
      Object.entries(VALUES)
        .map(([name, value]) => `${value} as "${name}"`)
        .join(),
    ),
  };
  const all = (type: string) => Object.keys(VALUES).map((name) => `${name}:${type}`);
  const inOdcs = (version: string) => (type: string) => odcs([object('a', all(type))], [], version);
  const CONTRACTS = {
    '3.0': inOdcs('v3.0.2'),
    '3.1': inOdcs('v3.1.0'),
    '3.2': inOdcs('v3.2.0'),
    package: (type: string) => dataPackage(resource('a', all(type))),
    table: (type: string) => tableFile(...all(type)),
  };

  test.each([
    ['3.2', 'boolean', 'flag', 'span'],
    ['3.2', 'integer', 'whole unsigned count', 'span'],
    ['3.2', 'number', 'whole unsigned real money count', 'span'],
    ['3.2', 'string', 'text uuid bytes json', 'span'],
    ['3.2', 'date', 'day', 'span'],
    ['3.0', 'date', 'day clock moment nanos', 'span'],
    ['3.2', 'time', 'clock', 'span'],
    ['3.2', 'timestamp', 'moment nanos', 'span'],
    ['3.2', 'array', 'words numbers', 'json span'],
    ['3.2', 'vector', 'numbers', 'json span'],
    ['3.2', 'map', 'map', 'json span'],
    ['3.2', 'object', 'struct', 'json span'],
    ['3.1', 'object', 'map struct', 'json span'],
    ['package', 'datetime', 'moment nanos', 'span'],
    ['package', 'year', 'whole unsigned count', 'span'],
    ['package', 'list', 'words numbers', 'json span'],
    ['package', 'duration', 'span', 'whole unsigned count'],
    ['package', 'geopoint', '', Object.keys(VALUES).join(' ')],
    ['table', 'VARCHAR(10)', 'text uuid bytes json', 'span'],
    ['table', 'timestamp(3) with time zone', 'moment nanos', 'span'],
    ['table', 'numeric(9, 2)', 'whole unsigned real money count', 'span'],
    ['table', 'text[]', 'words numbers', 'json span'],
    ['table', 'jsonb', 'json', 'text uuid bytes span'],
    ['table', 'tsvector', '', Object.keys(VALUES).join(' ')],
  ])('in %s, %s fits the Parquet columns [%s]', async (kind, type, fitting, undecidable) => {
    const results = (await check(CONTRACTS[kind](type), files, { data: ['a.parquet'] })).results.filter(
      ({ check, id }) => check === 'type' && !id.endsWith('[]'),
    );
    const having = (wanted: string) =>
      results
        .filter(({ outcome }) => outcome === wanted)
        .map(({ id }) => id.split(':').at(-1))
        .join(' ');
    expect(results).toHaveLength(Object.keys(VALUES).length);
    expect([having('Passed'), having('Inconclusive')]).toEqual([fitting, undecidable]);
  });

  test('a column with no declared type, or any, has no type check', async () => {
    const contract = dataPackage(resource('a', ['flag', 'span:any'], { path: 'a.parquet' }, { fieldsMatch: 'subset' }));
    expect(outcomes(await check(contract, files))).toEqual({ 'a:a.parquet:membership': 'Passed' });
  });

  test('CSV gets no type verdict, and the report says that values are out of scope', async () => {
    const report = await check(odcs([object('loans', ['id:integer!'])]), { 'loans.csv': 'id\nnot a number\n' });
    expect(outcomes(report)).toEqual({ 'loans:loans.csv:membership': 'Passed', 'loans:loans.csv:order': 'Passed' });
    expect(
      formatDataReport(report)
        .split('\n')
        .filter((line) => line.includes('out of scope')),
    ).toHaveLength(1);
  });
});

describe('incomplete, never a pass', () => {
  const objects = [object('loans', ['id'])];
  const files = {
    'loans.csv': 'id\n',
    'loans.json': '[]',
    'empty.csv': '',
    'blank.csv': '\ufeff\r\n',
    'empty.parquet': '',
  };
  const packaged = (more: object) => dataPackage(resource('loans', ['id'], more));

  test.each([
    ['several servers', odcs(objects, [local('loans.csv'), local('loans.csv', { server: 'b' })]), 'SERVER_AMBIGUOUS'],
    ['no server', odcs(objects, []), 'BINDING_MISSING'],
    ['a server without a path', odcs(objects, [local('')]), 'BINDING_MISSING'],
    ['a table file without --data', tableFile('id:text'), 'BINDING_MISSING'],
    ['a database server', odcs(objects, [{ server: 'db', type: 'postgres' }]), 'PATH_REMOTE'],
    ['a remote ODCS path', odcs(objects, [local('s3://bucket.invalid/loans.csv')]), 'PATH_REMOTE'],
    ['a remote resource', packaged({ path: 'https://example.invalid/loans.csv' }), 'PATH_REMOTE'],
    ['a remote schema', packaged({ schema: 'https://example.invalid/schema.json' }), 'LINK_NOT_FOLLOWED'],
    ['a remote dialect', packaged({ dialect: 'https://example.invalid/dialect.json' }), 'LINK_NOT_FOLLOWED'],
    ['inline data', packaged({ path: undefined, data: [['id'], [1]] }), 'DATA_INLINE'],
    ['another declared format', odcs(objects, [local('loans.csv', { format: 'avro' })]), 'FORMAT_UNSUPPORTED'],
    ['another extension', packaged({ path: 'loans.json' }), 'FORMAT_UNSUPPORTED'],
    ['an unknown encoding', packaged({ encoding: 'ebcdic' }), 'ENCODING_UNSUPPORTED'],
    ['header: false', packaged({ dialect: { header: false } }), 'HEADER_ABSENT'],
    ['header: false on a server', odcs(objects, [local('loans.csv', custom({ header: false }))]), 'HEADER_ABSENT'],
    ['an empty file', packaged({ path: 'empty.csv' }), 'FILE_EMPTY'],
    ['a file with only a line break', packaged({ path: 'blank.csv' }), 'FILE_EMPTY'],
    ['an empty Parquet file', packaged({ path: 'empty.parquet' }), 'FILE_EMPTY'],
    ['a table without a schema', packaged({ schema: undefined }), 'SCHEMA_MISSING'],
    ['an object without properties', odcs([{ name: 'loans' }]), 'SCHEMA_MISSING'],
  ])('%s', async (_, contract, code) => {
    expect(await gistOf(contract, files)).toBe(`incomplete ${code}`);
  });

  test('an unsupported type', async () => {
    const contract = odcs([object('loans', ['id:uuid'])], [local('a.parquet')]);
    expect(await gistOf(contract, { 'a.parquet': await parquet("'a' as id") })).toBe('incomplete TYPE_UNSUPPORTED');
  });

  test('a header-only file is checked', async () => {
    expect(await gistOf(packaged({}), { 'loans.csv': 'id' })).toBe('passed');
  });

  test('a resource that is not a table is listed as not applicable, and is not opened', async () => {
    const readme = { name: 'readme', path: 'missing.md' };
    expect(await gistOf(dataPackage(resource('loans', ['id']), readme), files)).toBe('passed NOT_APPLICABLE');
    expect(await gistOf(dataPackage(readme))).toBe('incomplete NOT_APPLICABLE');
  });

  test('a contract with nothing to check', async () => {
    const report = await check(odcs([]));
    expect(gist(report)).toBe('incomplete');
    expect(formatDataReport(report)).toContain('nothing to check');
  });
});

describe('selection', () => {
  const contract = odcs(
    [object('loans', ['id'], { id: 'l1' }), object('books', ['isbn'])],
    [local('{model}.csv'), local('old/{model}.csv', { server: 'old' })],
  );
  const files = { 'loans.csv': 'id', 'books.csv': 'isbn', 'old/loans.csv': 'id,fee', 'other.tsv': 'id\tfee' };

  test('--server and --asset choose the files, by name or id', async () => {
    expect(await gistOf(contract, files, { server: 'files' })).toBe('passed');
    expect(await gistOf(contract, files, { server: 'old', asset: 'l1' })).toBe('violations COLUMNS_UNDECLARED');
  });

  test('every file of --data gets results of its own, once', async () => {
    const report = await check(contract, files, { asset: 'loans', data: ['loans.csv', 'other.tsv', 'loans.*'] });
    expect(report.results.filter(({ check }) => check === 'membership').map(({ outcome }) => outcome)).toEqual([
      'Passed',
      'Failed',
    ]);
  });

  test.each([
    [{ asset: 'loan' }, "did you mean 'loans'?"],
    [{ server: 'prod' }, 'use one of: files, old'],
    [{ data: ['missing.csv'] }, 'choose it with --asset'],
  ])('%j is invalid', async (options, fix) => {
    const report = await check(contract, files, options);
    expect([gist(report), report.results]).toEqual(['invalid SELECTION_INVALID', []]);
    expect(messages(report)).toContain(fix);
  });
});
