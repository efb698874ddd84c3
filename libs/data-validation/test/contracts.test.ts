import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { validateContract, validateData, validateObservations } from '#data-validation';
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
  zip,
} from './support.js';

const PACKAGE = dataPackage(resource('loans', ['id']));
const CONTRACT = odcs([object('loans', ['id:integer!'])]);
const DATA = { 'loans.csv': 'id\n1\n' };

describe('sources', () => {
  test.each([
    ['YAML', 'resources:\n  - name: loans\n    path: loans.csv\n    schema: { fields: [{ name: id }] }\n'],
    ['JSON indented with tabs', JSON.stringify(JSON.parse(PACKAGE), null, '\t')],
    ['JSON with a byte-order mark and CRLF', `\ufeff${PACKAGE.replaceAll('\n', '\r\n')}`],
    ['JSON with escapes', PACKAGE.replace('loans.csv', '.\\/loans\\u002ecsv')],
    ["version 1's url", PACKAGE.replace('"path"', '"url"')],
  ])('a package in %s', async (_, text) => {
    expect(await gistOf(text, DATA)).toBe('passed');
  });

  test.each([
    ['datapackage.json', PACKAGE],
    ['datapackage.yml', PACKAGE],
    ['loans.odcs.yaml', CONTRACT],
    ['contract.yaml', CONTRACT],
  ])('a folder or zip that holds %s', async (name, text) => {
    const archive = zip({ [`pack/${name}`]: text, 'pack/loans.csv': 'id', [`__MACOSX/${name}`]: 'x' });
    const dir = onDisk({ [name]: text, ...DATA, 'pack.zip': archive });
    expect(gist(await validateData(dir))).toBe('passed');
    expect(gist(await validateData(join(dir, 'pack.zip')))).toBe('passed');
  });

  test('a folder with several contracts needs a choice, and one with none cannot be read', async () => {
    const dir = onDisk({ 'datapackage.json': PACKAGE, 'a.odcs.yaml': CONTRACT, ...DATA });
    expect(gist(await validateData(dir))).toBe('invalid SELECTION_INVALID');
    expect(gist(await validateData(dir, { inputFormat: 'odcs' }))).toBe('passed');
    expect(gist(await validateData(onDisk(DATA)))).toBe('unreadable INPUT_UNREADABLE');
  });

  test('a schema and a dialect may be files of their own', async () => {
    const contract = dataPackage({
      name: 'loans',
      path: 'loans.csv',
      schema: 'meta/schema.json',
      dialect: 'dialect.json',
    });
    const files = { 'loans.csv': 'id;2024', 'dialect.json': '{"csv": {"delimiter": ";"}}' };
    expect(
      await gistOf(contract, { ...files, 'meta/schema.json': '{"fields": [{"name": "id"}, {"name": 2024}]}' }),
    ).toBe('passed');
    expect(await gistOf(contract, files)).toBe('unreadable INPUT_UNREADABLE');
  });
});

describe('judging a contract', () => {
  test('only what structure depends on is judged', async () => {
    const sloppy = {
      ...JSON.parse(CONTRACT),
      id: undefined,
      status: 7,
      team: 'x',
      unknown: [],
      customProperties: 'none',
    };
    expect(await gistOf(JSON.stringify(sloppy), DATA)).toBe('passed');
    expect(
      await gistOf(dataPackage(resource('Loans!', ['id:list'], { path: './loans.csv', licenses: [{ id: 1 }] })), DATA),
    ).toBe('passed');
  });

  const policy = custom({ enforcePropertyOrder: false }, 'packata');
  test.each([
    ['hello: world', 'not an ODCS contract'],
    ['a: [', ''],
    [CONTRACT.replace('v3.1.0', 'v2.2.2'), 'from v3.0.0 to v3.2.x'],
    [CONTRACT.replace('true', '"true"'), "'required' must be true or false"],
    [CONTRACT.replace('required', 'Required'), "did you mean 'required'?"],
    [odcs([object('loans', ['id', { name: 'b', physicalName: 'id' }])]), "column 'id' is declared twice"],
    [odcs([object('loans', [{}])]), "'name' is missing"],
    [odcs([object('loans', ['id'], custom({ enforcePropertyOrder: 'false' }))]), 'must be true or false'],
    [
      odcs([object('loans', ['id'], { customProperties: [...policy.customProperties, ...policy.customProperties] })]),
      'declared twice',
    ],
    [odcs([object('loans', [{ name: 'id', ...policy }])]), 'move it to a schema object'],
    [odcs([object('loans', ['id'], custom({ propertyOrder: 'any' }, 'packata'))]), 'is retired'],
    [dataPackage(), 'at least one resource'],
    [dataPackage(resource('a', ['id']), resource('a', ['id'])), "resource 'a' is declared twice"],
    [dataPackage(resource('a', ['id'], { data: [] })), "either 'path' or 'data'"],
    [dataPackage(resource('a', ['id'], { path: [] })), "either 'path' or 'data'"],
    [dataPackage(resource('a', ['id'], {}, { fieldsMatch: 'Equal' })), "did you mean 'equal'?"],
    [dataPackage(resource('a', ['id'], { dialect: { headerRows: [0] } })), 'a row number, from 1'],
    ['schema_version: 1\nname: a\ncolumns: [{ name: id }]', 'type'],
  ])('invalid contract %#: %2$s', async (contract, message) => {
    const report = await check(contract, DATA);
    expect([gist(report), report.results]).toEqual(['invalid CONTRACT_INVALID', []]);
    expect(messages(report)).toContain(message);
  });

  test('a finding has its line', async () => {
    const { compilationFindings } = await check(
      'apiVersion: v3.0.0\nkind: DataContract\nschema:\n  - name: a\n    properties: id\n',
    );
    expect(compilationFindings).toMatchObject([{ kind: 'Invalid', line: 5, message: "'properties' must be a list" }]);
  });

  test('validateContract opens no data, and does not pass a schema that it could not see', async () => {
    const remote = dataPackage(resource('a', [], { schema: 'https://example.invalid/s.json' }));
    const dir = onDisk({ 'a.yaml': odcs([object('loans', ['id'])], [local('missing.csv')]), 'b.json': remote });
    expect(gist(await validateContract(join(dir, 'a.yaml')))).toBe('passed');
    expect(gist(await validateContract(join(dir, 'a.yaml'), { inputFormat: 'datapackage' }))).toBe(
      'invalid CONTRACT_INVALID',
    );
    expect(gist(await validateContract(join(dir, 'b.json')))).toBe('incomplete LINK_NOT_FOLLOWED');
  });
});

describe('the library', () => {
  const observe = (columns) => validateObservations(CONTRACT, [{ asset: 'loans', path: 'topic', columns }]);

  test('checks observed structures', () => {
    expect(outcomes(observe([{ name: 'id', type: 'string' }]))).toEqual({
      'loans:topic:membership': 'Passed',
      'loans:topic:order': 'Passed',
      'loans:topic:type:id': 'Failed',
    });
    expect(gist(observe([{ name: 'id' }]))).toBe('passed');
  });

  test('null is no evidence, and an empty list is a known empty set', () => {
    expect(gist(observe(null))).toBe('incomplete NOT_OBSERVED');
    expect(gist(observe([]))).toBe('violations COLUMNS_MISSING NOT_APPLICABLE');
    expect(gist(validateObservations(CONTRACT, []))).toBe('incomplete NOT_OBSERVED');
    expect(gist(validateObservations(CONTRACT, [{ asset: 'other', columns: [] }]))).toBe('invalid SELECTION_INVALID');
  });

  test('the observation form opens nothing, not even a schema', () => {
    const contract = dataPackage(resource('a', [], { schema: 'package.json' }));
    expect(gist(validateObservations(contract, [{ asset: 'a', columns: [] }]))).toBe('incomplete LINK_NOT_FOLLOWED');
  });

  test("an aborted run rejects with the signal's reason", async () => {
    const dir = onDisk({ 'contract.yaml': CONTRACT, ...DATA });
    await expect(validateData(dir, { signal: AbortSignal.abort('before') })).rejects.toBe('before');
    const controller = new AbortController();
    const running = validateData(dir, { signal: controller.signal });
    controller.abort('during');
    await expect(running).rejects.toBe('during');
  });
});
