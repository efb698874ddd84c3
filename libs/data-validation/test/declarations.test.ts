import { symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatDataReport, validateData } from '#data-validation';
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
  onDisk,
  outcomes,
  resource,
  tableFile,
  zip as zipOf,
} from './support.js';

const NESTED = await parquet(
  "1 as id, {'street': 'x', 'zip': 1} as addr, [1] as tags, map {'a': [1.5::double]} as scores, [{'n': 1}] as lines",
);
const FLAT = await parquet('1 as id');
const LENIENT = custom({ allowAdditionalProperties: true });

const onNested = (property: object) =>
  check(odcs([object('t', [property], LENIENT)], [local('t.parquet')]), { 't.parquet': NESTED });
const typed = (logicalType: string, more = {}) => ({ logicalType, ...more });
const zip = (logicalType: string, more = {}) => [{ name: 'zip', logicalType, ...more }];

describe('types', () => {
  test.each([
    [{ name: 'id', physicalType: 'BIGINT' }, 'passed'],
    [{ name: 'id', physicalType: 'varchar(20)' }, 'violations TYPE_DIFFERS'],
    [{ name: 'id', physicalType: 'geography' }, 'incomplete TYPE_UNSUPPORTED'],
    [{ name: 'id', ...typed('integer'), physicalType: 'date' }, 'violations TYPE_DIFFERS'],
    [{ name: 'id', ...typed('integer'), physicalType: 'geography' }, 'passed'],
    [{ name: 'id', properties: zip('integer') }, 'violations TYPE_DIFFERS'],
    [{ name: 'addr', ...typed('object'), properties: zip('integer') }, 'passed'],
    [{ name: 'addr', properties: zip('date') }, 'violations TYPE_DIFFERS'],
    [{ name: 'addr', properties: [{ name: 'city', required: true }, { name: 'zip' }] }, 'violations COLUMNS_MISSING'],
    [{ name: 'addr', ...typed('object'), logicalTypeOptions: { required: ['city'] } }, 'violations COLUMNS_MISSING'],
    [{ name: 'addr', physicalType: 'STRUCT<street: STRING, zip: INT>' }, 'passed'],
    [{ name: 'addr', ...typed('object'), physicalType: 'struct("zip" date)' }, 'violations TYPE_DIFFERS'],
    [{ name: 'tags', ...typed('array'), items: typed('integer') }, 'passed'],
    [{ name: 'tags', items: { physicalType: 'text' } }, 'violations TYPE_DIFFERS'],
    [{ name: 'tags', physicalType: 'integer[][]' }, 'violations TYPE_DIFFERS'],
    [
      { name: 'lines', ...typed('array'), items: { properties: [{ name: 'n', ...typed('date') }] } },
      'violations TYPE_DIFFERS',
    ],
    [{ name: 'scores', map: { key: typed('string'), value: { items: typed('number') } } }, 'passed'],
    [{ name: 'scores', ...typed('map'), map: { key: typed('integer') } }, 'violations TYPE_DIFFERS'],
    [{ name: 'scores', physicalType: 'map<string, array<date>>' }, 'violations TYPE_DIFFERS'],
    [{ name: 'scores', ...typed('object'), properties: zip('integer') }, 'incomplete TYPE_UNSUPPORTED'],
  ])('%j: %s', async (property, expected) => {
    expect(gist(await onNested(property))).toBe(expected);
  });

  test('a nested result is named by its path, and follows the policy of its object', async () => {
    const strict = odcs(
      [object('t', ['id', { name: 'addr', properties: zip('date') }, 'tags', 'scores', 'lines'])],
      [local('t.parquet')],
    );
    expect(outcomes(await check(strict, { 't.parquet': NESTED }))).toMatchObject({
      't:t.parquet:membership': 'Passed',
      't:t.parquet:membership:addr': 'Failed',
      't:t.parquet:type:addr.zip': 'Failed',
    });
  });

  test('the items of a table file and of a Data Package are checked too', async () => {
    const files = { 't.parquet': NESTED };
    const inTable = (type: string) => gistOf(tableFile(`tags:${type}`), files, { data: ['t.parquet'] });
    const inPackage = (itemType: string) =>
      gistOf(
        dataPackage({
          name: 't',
          path: 't.parquet',
          schema: { fieldsMatch: 'subset', fields: [{ name: 'tags', type: 'list', itemType }] },
        }),
        files,
      );
    expect(
      await Promise.all([inTable('bigint[]'), inTable('date[]'), inPackage('integer'), inPackage('date')]),
    ).toEqual([...['passed', 'violations TYPE_DIFFERS'], ...['passed', 'violations TYPE_DIFFERS']]);
  });

  test('the report says what was declared and not checked', async () => {
    const csv = await check(dataPackage(resource('t', ['id:integer'], { hash: 'abc' })), { 't.csv': 'id\nx\n' });
    expect(formatDataReport(csv)).toMatch(/Not checked in t: the types of 'id'.*\nNot checked in t: its 'hash'/);
    const sized = await onNested({
      name: 'id',
      ...typed('integer', { logicalTypeOptions: { format: 'i8' } }),
      physicalType: 'oid',
    });
    expect(sized.notChecked?.map(({ message }) => message)).toEqual([
      expect.stringContaining('precision'),
      expect.stringContaining('physicalType'),
    ]);
  });
});

test.each([
  odcs([object('t', [{ name: 'id', primaryKey: true }, 'title'])]),
  odcs([object('t', [{ name: 'id', primaryKeyPosition: 1 }, 'title'])]),
  dataPackage(resource('t', ['id', 'title'], {}, { fieldsMatch: 'superset', primaryKey: 'id' })),
  dataPackage(resource('t', ['id', 'title'], {}, { fieldsMatch: 'partial', uniqueKeys: [['title', 'id']] })),
])('a key column is mandatory (%#)', async (contract) => {
  expect(await gistOf(contract, { 't.csv': 'title\n' })).toBe('violations COLUMNS_MISSING');
});

test.each([
  ['requried', odcs([object('t', [{ name: 'id', requried: true }])])],
  ['nullable', odcs([object('t', [{ name: 'id', nullable: false }])])],
  ['not_null', odcs([object('t', [{ name: 'id', properties: [{ name: 'part', not_null: true }] }])])],
  [
    'nullable',
    dataPackage({
      name: 't',
      path: 't.csv',
      schema: { fieldsMatch: 'partial', fields: [{ name: 'id', constraints: { nullable: false } }] },
    }),
  ],
  ['primarykey', odcs([object('t', [{ name: 'id', primarykey: true }])])],
  ['type', odcs([object('t', [{ name: 'id', type: 'integer' }])])],
  ['data_type', odcs([object('t', [{ name: 'id', data_type: 'integer' }])])],
  [
    'required',
    dataPackage({
      name: 't',
      path: 't.csv',
      schema: { fieldsMatch: 'superset', fields: [{ name: 'id', required: true }] },
    }),
  ],
  [
    'required',
    dataPackage({
      name: 't',
      path: 't.csv',
      schema: { fieldsMatch: 'partial', fields: [{ name: 'id', constraints: { required: 'true' } }] },
    }),
  ],
  ['fields', odcs([object('t', [{ name: 'id', physicalType: 'struct', fields: [{ name: 'zip' }] }])])],
  ['requried', odcs([object('t', [{ name: 'id', logicalTypeOptions: { requried: ['zip'] } }])])],
  ['logicalTyp', odcs([object('t', [{ name: 'id', items: { logicalTyp: 'integer' } }])])],
  ['delimeter', odcs([object('t', ['id'])], [local('t.csv', custom({ delimeter: ';' }))])],
  ['enforcePropertyOrdr', odcs([object('t', ['id'], custom({ enforcePropertyOrdr: false }))])],
  ['shema', dataPackage({ name: 't', path: 't.csv', shema: { fields: [] } })],
  ['tpye', dataPackage({ name: 't', path: 't.csv', schema: { fields: [{ name: 'id', tpye: 'date' }] } })],
  ['foreignKey', dataPackage(resource('t', ['id'], {}, { foreignKey: [] }))],
  ['headerRow', dataPackage(resource('t', ['id'], { dialect: { headerRow: [2] } }))],
  ['idd', dataPackage(resource('t', ['id'], {}, { primaryKey: ['idd'] }))],
])('the near miss %s is named', async (key, contract) => {
  const report = await check(contract, { 't.csv': 'id\n' });
  expect([gist(report), messages(report)]).toEqual(['invalid CONTRACT_INVALID', expect.stringContaining(`'${key}'`)]);
});

test.each([{ nullable: true }, { nullable: false, required: true }, { nullable: false, primaryKey: true }])(
  '%j loses no check, and is no near miss',
  async (keys) => {
    expect(await gistOf(odcs([object('t', [{ name: 'id', ...keys }])]), { 't.csv': 'id\n' })).toBe('passed');
  },
);

test("a relationship on a list's items is reported as not checked", async () => {
  const report = await onNested({ name: 'tags', items: { relationships: [{ to: 't.id' }] } });
  expect(gist(report)).toContain('RELATIONSHIP_UNSUPPORTED');
});

describe('every file that a path stands for is checked', () => {
  const [GOOD, BAD] = ['name,email\n', 'sku,colour\n'];
  const people = (path: string) => odcs([object('t', ['name!', 'email!'])], [local(path)]);

  test('as a file of its own, where the resource has one part', async () => {
    const contract = dataPackage(resource('t', ['name', 'email']));
    expect(await gistOf(contract, { 'a.csv': GOOD, 'b.csv': BAD }, { data: ['*.csv'] })).toMatch(/^violations/);
  });

  test('behind a linked folder', async () => {
    const dir = onDisk({ 'contract.yaml': people('d/*/*.csv'), 'd/1/a.csv': GOOD, 'elsewhere/a.csv': BAD });
    symlinkSync('../elsewhere', `${dir}/d/2`);
    expect(gist(await validateData(`${dir}/contract.yaml`))).toMatch(/^violations/);
  });

  test("in a zip's folder", async () => {
    const dir = onDisk({ 'all.zip': zipOf({ 'contract.odcs.yaml': people('d'), 'd/a.csv': GOOD, 'd/b.csv': BAD }) });
    expect(gist(await validateData(`${dir}/all.zip`))).toMatch(/^violations/);
  });
});

describe('layouts', () => {
  const partitioned = (path: string, year: object) =>
    odcs([object('t', [{ name: 'year', required: true, ...typed('integer'), ...year }, 'id'])], [local(path)]);

  test.each([
    ['d/**/*.parquet', { partitioned: true }, { 'd/year=2027/month=1/p.parquet': FLAT }, 'passed'],
    [
      'd',
      { partitionKeyPosition: 1 },
      { 'd/year=__HIVE_DEFAULT_PARTITION__/p.parquet': FLAT, 'd/_SUCCESS': '' },
      'passed',
    ],
    ['d/*/*.csv', { partitioned: true }, { 'd/year=soon/p.csv': 'id\n' }, 'violations TYPE_DIFFERS'],
    [
      'd/**/*.csv',
      { partitioned: true },
      { 'd/year=1/p.csv': 'id\n', 'd/p.csv': 'id\n' },
      'violations COLUMNS_MISSING',
    ],
    ['d/*/*.csv', {}, { 'd/year=1/p.csv': 'id\n' }, 'violations COLUMNS_MISSING CAUSE_PARTITION'],
  ])('partition folders below %s (%#)', async (path, year, files, expected) => {
    expect(await gistOf(partitioned(path, year), files)).toBe(expected);
  });

  test.each([
    ['2028-02-29', 'passed'],
    ['2027-02-29', 'violations TYPE_DIFFERS'],
    ['2027-31-01', 'violations TYPE_DIFFERS'],
  ])('a partition folder for the date %s: %s', async (day, expected) => {
    const contract = partitioned('d', { partitioned: true, ...typed('date') });
    expect(await gistOf(contract, { [`d/year=${day}/p.parquet`]: FLAT })).toBe(expected);
  });

  test.each([
    ['id,title\n2,b\n', 'passed'],
    ['2,b\n', 'passed PART_WITHOUT_HEADER'],
    ['2,b,c\n', 'violations PART_DIFFERS'],
    ['id,label\n2,b\n', 'violations COLUMNS_MISSING COLUMNS_UNDECLARED'],
    ['code,label\n2,b\n', 'violations COLUMNS_MISSING COLUMNS_UNDECLARED CAUSE_TITLE_ROW NOT_APPLICABLE'],
  ])('the later part %j: %s', async (part, expected) => {
    const contract = dataPackage(resource('t', ['id:integer', 'title'], { path: ['a.csv', 'b.csv'] }));
    expect(await gistOf(contract, { 'a.csv': 'id,title\n1,a\n', 'b.csv': part })).toBe(expected);
  });

  test.each([
    [{ dialect: { caseSensitiveHeader: false } }, 'ID,Title\n', 'passed'],
    [{ dialect: { headerCase: false } }, 'ID,id,title\n', 'incomplete NAME_DUPLICATE'],
    [{ dialect: { skipBlankRows: true } }, '\n\nid,title\n', 'passed'],
    [{ dialect: { nullSequence: '-', 'acme:owner': 'x' } }, 'id,title\n', 'passed'],
    [{ dialect: { skipRows: 2 } }, 'id,title\n', 'incomplete DIALECT_UNSUPPORTED'],
    [{ layout: { headerRows: [2] } }, 'id,title\n', 'incomplete DIALECT_UNSUPPORTED'],
    [{ extrapaths: ['gone.csv'] }, 'id,title\n', 'unreadable INPUT_UNREADABLE'],
  ])('%j on %j: %s', async (options, text, expected) => {
    expect(await gistOf(dataPackage(resource('t', ['id', 'title'], options)), { 't.csv': text })).toBe(expected);
  });
});
