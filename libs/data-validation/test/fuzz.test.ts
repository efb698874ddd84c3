import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { formatDataReport, validateObservations } from '#data-validation';
import { checkMembership } from '../src/checks/membership.js';
import { compareNames } from '../src/checks/names.js';
import { isExternal, resolveReference } from '../src/contract/odcs-reference.js';
import { Content } from '../src/files/content.js';
import { asZip } from '../src/files/packing.js';
import { readCsvHeader } from '../src/read/csv-header.js';
import { readParquetSchema } from '../src/read/parquet.js';
import { asNoStructure, NoStructure } from '../src/report/diagnostic.js';
import { parquet } from './parquet-files.js';
import { custom, dataPackage, local, object, odcs, resource, tableFile, zip } from './support.js';

const RUNS = fuzzing(300);

function contentOf(bytes: Buffer | string) {
  return new Content(
    (async function* () {
      yield Buffer.from(bytes);
    })(),
  );
}

const textOf = (...pieces: string[]) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 });
const PIECES = [
  'a',
  'b',
  'ö',
  '😀',
  ',',
  ';',
  '\t',
  '|',
  '"',
  "'",
  '\\',
  '#',
  ' ',
  '\n',
  '\r',
  '\r\n',
  '\0',
  '\ufeff',
  'sep=',
  '~',
];
const mark = fc.constantFrom(',', ';', '\t', '"', "'", '\\', '#', ' ', '\n', '~', 'ö', '😀');
const rowNumbers = fc.subarray([1, 2, 3, 4], { minLength: 1 });
const dialects = fc.record(
  {
    detectsDelimiter: fc.boolean(),
    encoding: fc.constantFrom('utf-8', 'latin1', 'utf-16', 'shift_jis', 'nonsense'),
    delimiter: mark,
    lineTerminator: mark,
    quoteChar: mark,
    escapeChar: mark,
    commentChar: mark,
    doubleQuote: fc.boolean(),
    skipInitialSpace: fc.boolean(),
    headerRows: rowNumbers,
    commentRows: rowNumbers,
  },
  { requiredKeys: [] },
);

/** The bytes with a few of them overwritten, and perhaps a piece cut out. */
function damage(bytes: Buffer) {
  const offset = fc.nat(bytes.length - 1);
  return fc
    .tuple(fc.array(fc.tuple(offset, fc.nat(255)), { maxLength: 4 }), offset, fc.constantFrom(0, 0, 0, 1, 9))
    .map(([edits, at, cut]) => {
      const copy = Buffer.from(bytes);
      for (const [index, byte] of edits) copy[index] = byte;
      return Buffer.concat([copy.subarray(0, at), copy.subarray(at + cut)]);
    });
}

test('any bytes in any dialect give a header or a refusal', async () => {
  const bytes = fc.oneof(
    textOf(...PIECES),
    fc.uint8Array({ maxLength: 30 }).map((array) => Buffer.from(array)),
  );
  const declared = ['a', 'ö'].map((name) => ({ name, type: undefined, isMandatory: true }));
  await fc.assert(
    fc.asyncProperty(bytes, dialects, async (content, dialect) => {
      const found = await readCsvHeader(contentOf(content), dialect, ',').catch(asNoStructure);
      if (found instanceof NoStructure) return;
      const { outcome } = checkMembership(
        compareNames(declared, found),
        { allowsAdditional: false, enforcesOrder: true },
        found.header,
      );
      expect(outcome === 'Passed').toBe(JSON.stringify(found.columns.map(({ name }) => name).sort()) === '["a","ö"]');
    }),
    RUNS,
  );
});

test('names that are written as CSV are read back, whatever follows them', async () => {
  const name = textOf(...PIECES.filter((piece) => piece !== '\0' && piece !== 'sep='));
  const layout = fc.tuple(
    fc.constantFrom(',', ';', '|', '\t'),
    fc.constantFrom('\n', '\r\n', '\r'),
    fc.constantFrom('utf8', 'utf16le'),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(name, { minLength: 1, maxLength: 5 }),
      layout,
      textOf(...PIECES),
      async (names, [delimiter, end, encoding], rest) => {
        const header = names.map((one) => `"${one.replaceAll('"', '""')}"`).join(delimiter);
        const content = contentOf(Buffer.from(`\ufeff${header}${end}${rest}`, encoding));
        expect((await readCsvHeader(content, { detectsDelimiter: true }, ',')).columns).toEqual(
          names.map((name) => ({ name })),
        );
      },
    ),
    RUNS,
  );
});

test('a damaged Parquet file gives columns or a refusal', async () => {
  await fc.assert(
    fc.asyncProperty(
      damage(await parquet("1 as a, [{'b': 1.5}] as c, map {'d': now()} as e where false")),
      async (bytes) => {
        const found = await readParquetSchema(contentOf(bytes)).catch(asNoStructure);
        return (
          found instanceof NoStructure ||
          found.columns.every(({ name, type }) => typeof name === 'string' && typeof type === 'string')
        );
      },
    ),
    RUNS,
  );
});

test('a damaged zip gives its true content or a refusal', async () => {
  const text = 'id,title\n1,Emma\n';
  await fc.assert(
    fc.asyncProperty(
      fc.oneof(damage(zip({ 'a.csv': text })), damage(zip({ 'a.csv': text }, 'store'))),
      async (bytes) => {
        const read = async () =>
          (await asZip(contentOf(bytes), 'a.zip'))?.folder().open('a.csv', (entry) => entry.head(100_000));
        const found = await read().catch(asNoStructure);
        return found instanceof NoStructure || String(found) === text;
      },
    ),
    RUNS,
  );
});

test('a reference resolves only to what it names', () => {
  const leaf = (name: string, id?: string, children = []) => ({ name, id, children });
  const objects = [
    leaf('a', 'o', [leaf('b', 'p', [leaf('a')]), leaf('b.a'), leaf('#')]),
    leaf('a.b', undefined, [leaf('b')]),
  ];
  const pieces = fc.constantFrom(
    'a',
    'b',
    'o',
    'p',
    '.',
    'a.',
    '/',
    '#',
    'schema/',
    '/properties/',
    '/items',
    'x.yaml',
    '://',
    '',
  );
  fc.assert(
    fc.property(fc.array(pieces, { maxLength: 7 }), (parts) => {
      const reference = parts.join('');
      for (const { object, property } of resolveReference(objects, reference)) {
        expect(property).not.toBe(object);
        expect([property.name, property.id].some((name) => name && reference.endsWith(name))).toBe(true);
        expect(isExternal(reference)).toBe(false);
      }
    }),
    RUNS,
  );
});

const CONTRACTS = [
  odcs(
    [
      object('a', ['x:string!', { name: 'y', id: 'p', items: object('i', ['z']), relationships: [{ to: 'a.x' }] }], {
        relationships: [{ type: 'foreignKey', from: ['a.x', 'a.y.z'], to: ['schema/a/properties/p', 'b.yaml#a.x'] }],
        ...custom({ allowAdditionalProperties: true }, 'packata'),
      }),
    ],
    [local('{model}.csv', { format: 'csv', ...custom({ delimiter: ';' }) })],
  ),
  dataPackage(
    resource(
      'a',
      ['x:string', 'y'],
      { dialect: { headerRows: [1], csv: { delimiter: ';' } }, format: 'csv', profile: 'p' },
      { fieldsMatch: 'equal', foreignKeys: [{ fields: ['x'], reference: { resource: 'b', fields: 'x' } }] },
    ),
    { name: 'b', path: ['b.csv'], schema: 's.json' },
  ),
  tableFile('x:text', 'y:numeric(9,2)').replace('loans', 'a'),
];

function placesIn(value: unknown, path: string[] = []): string[][] {
  const below = typeof value === 'object' && value ? Object.entries(value) : [];
  return below.flatMap(([key, child]) => [[...path, key], ...placesIn(child, [...path, key])]);
}

function withWrongValues(contract: string) {
  const values = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, '', 'a', 'x', 'a.x', '__proto__', 'constructor', [], {}, [[]], [null]),
  );
  return fc
    .array(fc.tuple(fc.constantFrom(...placesIn(JSON.parse(contract))), values), { maxLength: 3 })
    .map((edits) => {
      const root = JSON.parse(contract);
      for (const [path, value] of edits) {
        const parent = path.slice(0, -1).reduce((node, key) => node?.[key], root);
        if (typeof parent === 'object' && parent) parent[path.at(-1)] = structuredClone(value);
      }
      return JSON.stringify(root, null, 1);
    });
}

test('any contract gives a report, and none passes without evidence', () => {
  const contracts = fc.oneof(
    ...CONTRACTS.map(withWrongValues),
    fc.oneof(...CONTRACTS.map((text) => damage(Buffer.from(text)).map(String))),
  );
  fc.assert(
    fc.property(
      contracts,
      fc.constantFrom(null, [{ name: 'x', type: 'string' }, { name: 'y' }]),
      (contract, columns) => {
        const report = validateObservations(contract, [{ asset: 'a', columns }]);
        expect(formatDataReport(report)).not.toMatch(/undefined|\[object |TypeError/);
        if (columns === null) expect(report.passed).toBe(false);
      },
    ),
    RUNS,
  );
});
