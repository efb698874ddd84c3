import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { PROJECT_ROOT } from '#core/testing';
import { validateContract, validateData } from '#data-validation';
import { openFile } from '../src/files/disk.js';
import { readParquetSchema } from '../src/read/parquet.js';
import { gist, messages, onDisk } from './support.js';

const CORPUS = join(PROJECT_ROOT, '../shared/corpus');
const CITIES = 'datacontract-cli/fixtures/schema-evolution/odcs-datacontract-cities-version';
const UNBOUND = 'incomplete BINDING_MISSING';

/** The verdict of `data validate`, then that of `contract validate` where it is not a pass, and why. */
const VERDICTS: Record<string, string[]> = {
  'datacontract-cli/fixtures/parquet/datacontract_number_no_precision.odcs.yaml': ['unreadable INPUT_UNREADABLE'],
  [`${CITIES}-1.yaml`]: ['incomplete SERVER_AMBIGUOUS'],
  [`${CITIES}-2.yaml`]: ['incomplete SERVER_AMBIGUOUS'],
  'datapackage-examples/countries-and-currencies/datapackage.json': ['passed'],
  'datapackage-examples/donation-codes-via-url/datapackage.json': [
    'incomplete PATH_REMOTE',
    'incomplete LINK_NOT_FOLLOWED',
  ],
  'datapackage-examples/donation-codes/datapackage.json': ['passed'],
  'datapackage-examples/geo-location-fk/datapackage.json': ['passed'],
  'datapackage-examples/geopoint-object/datapackage.json': ['passed'],
  'datapackage-examples/periodic-table/datapackage.json': ['passed'],
  'datapackage-examples/text-file/datapackage.json': ['incomplete NOT_APPLICABLE'],
  'datapackage-examples/zip/countries-and-currencies.zip': ['passed'],
  'datapackage-examples/zip/periodic-table.zip': ['passed'],
  'frictionless-py/compression/datapackage.json': ['passed'],
  'frictionless-py/multipart.package.json': ['passed'],
  // Its dialect declares semicolons, and its file has commas.
  'frictionless-py/package-with-dereferencing.json': [
    'violations COLUMNS_MISSING COLUMNS_UNDECLARED CAUSE_DELIMITER NOT_APPLICABLE',
  ],
  'frictionless-py/package/datapackage.json': ['passed'],
  'frictionless-r/v2/datapackage.json': ['incomplete DATA_INLINE'],
  'odcs-examples-3.2-draft/custom-other-properties/custom-properties.odcs.yaml': [UNBOUND],
  'odcs-examples-3.2-draft/references/relationships.odcs.yaml': [
    'invalid CONTRACT_INVALID',
    'invalid CONTRACT_INVALID',
    "'addresses.address_street' refers to nothing",
  ],
  'odcs-examples-3.2-draft/schema/map.odcs.yaml': [UNBOUND],
  'odcs-examples/all/full-example.odcs.yaml': [
    'invalid CONTRACT_INVALID',
    'invalid CONTRACT_INVALID',
    "'receiver_types.type_code' refers to nothing",
  ],
  'odcs-examples/data-types/all-data-types.odcs.yaml': [UNBOUND],
  'odcs-examples/fundamentals/table-column-description.odcs.yaml': [UNBOUND],
  'odcs-examples/quality/column-accuracy.odcs.yaml': [UNBOUND],
  'odcs-examples/quality/column-completeness.odcs.yaml': [UNBOUND],
  'odcs-examples/schema/all-schema-types.odcs.yaml': [UNBOUND],
  'odcs-examples/schema/kafka-schema.odcs.yaml': ['incomplete PATH_REMOTE'],
  'odcs-examples/schema/kafka-schemaregistry.odcs.yaml': ['incomplete PATH_REMOTE'],
  'odcs-examples/schema/table-column.odcs.yaml': [UNBOUND],
  'odcs-examples/schema/table-columns-with-partition.odcs.yaml': [UNBOUND],
  // It has a server and no schema.
  'odcs-examples/server/azure-server.odcs.yaml': ['incomplete'],
  'odcs-examples/server/kafka-server.odcs.yaml': ['incomplete PATH_REMOTE'],
};

/** pyarrow's names of types. It shows a geometry, or a type that it does not know, as the bytes that hold it. */
const ARROW_TYPES: [RegExp, string[]][] = [
  [/^u?int/, ['integer']],
  [/^(halffloat|float|double|decimal)/, ['number']],
  [/^bool/, ['boolean']],
  [/^string/, ['string']],
  [/^(fixed_size_)?binary/, ['binary', 'unsupported']],
  [/^timestamp/, ['timestamp']],
  [/^time/, ['time']],
  [/^date/, ['date']],
  // A map without values, which Arrow has no type for.
  [/^list<key:/, ['map']],
  [/^list<\w+: int/, ['vector']],
  [/^list/, ['array']],
  [/^map/, ['map']],
  [/^struct/, ['object']],
];

describe.runIf(existsSync(CORPUS))('public contracts and files', () => {
  const refuse = () => {
    throw new Error('a connection was attempted');
  };
  const network = [
    vi.spyOn(Socket.prototype, 'connect').mockImplementation(refuse),
    vi.spyOn(globalThis, 'fetch').mockImplementation(refuse),
  ];
  afterAll(() => {
    for (const spy of network) expect(spy).not.toHaveBeenCalled();
  });
  const allFiles = () => readdirSync(CORPUS, { recursive: true, encoding: 'utf8' }).sort();

  test('every contract and package has a verdict here', () => {
    const contracts = allFiles().filter(
      (file) => /\.yaml$|package[^/]*\.json$|zip\/.*\.zip$/.test(file) && !file.includes('-profiles/'),
    );
    expect(Object.keys(VERDICTS).sort()).toEqual(contracts);
  });

  test.each(Object.entries(VERDICTS))('%s: %s', async (file, [ofData, ofContract = 'passed', reason]) => {
    const report = await validateData(join(CORPUS, file));
    expect([gist(report), gist(await validateContract(join(CORPUS, file)))]).toEqual([ofData, ofContract]);
    if (ofData.startsWith('invalid')) expect(messages(report)).toContain(reason);
  });

  test.each([
    [`${CITIES}-1.yaml`, 'dev-csv', 'passed'],
    [`${CITIES}-1.yaml`, 'dev-parquet', 'passed'],
    [`${CITIES}-2.yaml`, 'historical-csv', 'passed'],
    [`${CITIES}-2.yaml`, 'mixed-schema-csv', 'passed'],
    [`${CITIES}-2.yaml`, 'mixed-schema-parquet', 'passed'],
    [`${CITIES}-2.yaml`, 'current-csv-invalid', 'unreadable INPUT_UNREADABLE'],
    [`${CITIES}-2.yaml`, 'mixed-schema-json', 'incomplete FORMAT_UNSUPPORTED'],
    [Object.keys(VERDICTS)[0], 'production', 'passed'],
  ])(
    "%s on %s, once its paths no longer count on datacontract-cli's working directory",
    async (file, server, expected) => {
      const text = readFileSync(join(CORPUS, file), 'utf8').replaceAll('path: .', `path: ${CORPUS}/datacontract-cli`);
      expect(gist(await validateData(onDisk({ 'contract.yaml': text }), { server }))).toBe(expected);
    },
  );

  test('every Parquet file gives the columns that pyarrow reports', async () => {
    const files = allFiles().filter((file) => file.endsWith('.parquet'));
    expect(files.length).toBeGreaterThan(0);
    for (const file of files) {
      const [set, ...rest] = file.split('/');
      const expected = JSON.parse(readFileSync(join(CORPUS, set, 'expected.json'), 'utf8')).files[rest.join('/')]
        .columns;
      const { columns } = await openFile(join(CORPUS, file), undefined, readParquetSchema);
      expect(
        columns.map(({ name, type }) => ({ name, type })),
        file,
      ).toEqual(
        expected.map(({ name, type }) => ({
          name,
          type: expect.toBeOneOf(ARROW_TYPES.find(([arrow]) => arrow.test(type))?.[1] ?? []),
        })),
      );
    }
  });
});
