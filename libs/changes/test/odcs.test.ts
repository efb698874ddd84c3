import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { odcsFiles } from '#changes';
import type { Repo } from '#core';
import { dpb, LIBRARY, PROJECT_ROOT, scratchDir } from '#core/testing';
import { validateContract } from '#data-validation';
import { openRepo } from '#integrations';
import { library } from './library.js';
import { richLibrary } from './odcs-repo.js';

const OFFICIAL_SCHEMA = path.join(PROJECT_ROOT, '../shared/corpus/odcs-schemas/odcs-json-schema-v3.1.0.json');

const textsOf = (repo: Repo, folders = repo.folders) => odcsFiles(repo, folders, '.', '1.0.0').map(({ text }) => text);
const allContracts = () => [openRepo(PROJECT_ROOT), richLibrary().open()].flatMap((repo) => textsOf(repo));

test.skipIf(!existsSync(OFFICIAL_SCHEMA))('the contracts pass the official ODCS 3.1 schema', () => {
  const check = new Ajv2019({ strict: false, validateFormats: false }).compile(
    JSON.parse(readFileSync(OFFICIAL_SCHEMA, 'utf8')),
  );
  const contracts = allContracts().map((text) => parse(text));
  expect(contracts.map((contract) => (check(contract) ? contract.id : check.errors))).toEqual([
    'agg_jaffle_sales',
    'ca_jaffle_loyalty',
    'sa_jaffle_customers',
    'sa_jaffle_orders',
    'agg_usage',
    'sa_loans',
  ]);
  expect(check({ ...contracts[0], owner: 'not a key of the standard' })).toBe(false);
});

test('dpb contract validate reads each contract back', async () => {
  const file = path.join(scratchDir(), 'port.odcs.yaml');
  for (const text of allContracts()) {
    writeFileSync(file, text);
    expect(await validateContract(file)).toMatchObject({ passed: true });
  }
});

test('a contract holds the columns, rules, PII, owners, roles and freshness, also for a reader of YAML 1.1', () => {
  const [text] = textsOf(richLibrary().open(), ['sa_loans']);
  const { schema, ...contract } = parse(text, { version: '1.1' });
  const [items, loans] = schema;
  expect(contract).toMatchObject({
    apiVersion: 'v3.1.0',
    id: 'sa_loans',
    domain: 'lending',
    description: { purpose: 'Loans: {{ all }} of #them' },
    team: {
      members: [
        { username: 'Lending desk', role: 'owner' },
        { username: 'no', role: 'technical owner' },
      ],
    },
  });
  expect(contract.roles).toEqual([
    { role: 'librarians', access: 'read' },
    { role: 'dp_agg_usage', access: 'read' },
    { role: 'front_desk', access: 'read', customProperties: [{ property: 'pii', value: true }] },
  ]);
  expect(contract.slaProperties).toEqual([
    { property: 'latency', value: 25, unit: 'h' },
    { property: 'latency', value: 25, unit: 'h', element: 'loans.lent_at' },
  ]);
  expect(loans.properties.slice(0, 2)).toEqual([
    { name: 'loan_id', logicalType: 'integer', physicalType: 'integer', required: true, unique: true },
    { name: 'phone', logicalType: 'string', physicalType: 'text', classification: 'pii' },
  ]);
  const logicalTypes = ['string', 'integer', 'string', 'number', 'array', 'timestamp', 'time', 'boolean', undefined];
  expect(items.properties.map(({ logicalType }) => logicalType)).toEqual(logicalTypes);
  const [shelf, , code, price, tags] = items.properties;
  expect(shelf).toEqual({
    name: 'shelf',
    logicalType: 'string',
    logicalTypeOptions: { maxLength: 4 },
    physicalType: 'char(4)',
    primaryKey: true,
    primaryKeyPosition: 2,
    required: true,
    quality: [{ type: 'library', metric: 'duplicateValues', mustBe: 0, severity: 'warning' }],
  });
  expect(code.quality[0].arguments.validValues).toEqual(['on', '01067', expect.any(Number), 1.1, true]);
  expect(text).toMatch(/- 12345678901234567891\n +- 1\.10\n/);
  expect(price.customProperties).toEqual([{ property: 'deprecated', value: '2030-01-01' }]);
  expect(tags.items).toEqual({ logicalType: 'string', logicalTypeOptions: { maxLength: 8 } });
  expect(items.quality).toMatchObject([
    { metric: 'duplicateValues', arguments: { properties: ['item_id', 'shelf'] }, severity: 'error' },
    { metric: 'rowCount', mustBeGreaterOrEqualTo: 5, severity: 'warning' },
    { metric: 'rowCount', mustBeLessOrEqualTo: 5, severity: 'warning' },
    { type: 'custom', implementation: 'select * from sa_loans_private.items where price < 0' },
  ]);
  expect(schema).toHaveLength(2);
});

test('dpb export odcs writes a file for each port of the named products', () => {
  const dir = library().toDisk();
  const exported = (cwd: string, ...args: string[]) =>
    JSON.parse(dpb(cwd, ['export', 'odcs', '--json', ...args]).stdout);
  expect(exported(dir)).toEqual({
    ok: true,
    output_dir: 'generated/odcs',
    files: ['generated/odcs/agg_usage.odcs.yaml', 'generated/odcs/sa_loans.odcs.yaml'],
    problems: [],
  });
  const { files } = exported(path.join(dir, 'data-products'), 'usage', '-o', '../out', '--contract-version', '2.0');
  expect(files).toEqual(['out/agg_usage.odcs.yaml']);
  expect(parse(readFileSync(path.join(dir, files[0]), 'utf8')).version).toBe('2.0');
});

test('it writes nothing for an invalid repo, or over a hand-written file', () => {
  const invalid = library().replace(LIBRARY.loans, 'pii: true', 'pii: maybe').toDisk();
  expect(dpb(invalid, ['export', 'odcs'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('[invalid-value]'),
  });
  expect(existsSync(path.join(invalid, 'generated'))).toBe(false);
  const own = library().write('out/sa_loans.odcs.yaml', 'mine').toDisk();
  expect(dpb(own, ['export', 'odcs', '-o', 'out']).status).toBe(2);
  expect(readFileSync(path.join(own, 'out/sa_loans.odcs.yaml'), 'utf8')).toBe('mine');
});
