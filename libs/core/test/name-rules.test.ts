import { describe } from 'vitest';
import { addPort, addProduct, LIBRARY as L, reports } from '#core/testing';

const conventions = (text: string) => `conventions: { ${text} }\n`;

describe('conventions', () => {
  reports('an unknown placeholder', (r) => r.append(L.root, conventions('names: { role: "{table}" }')), [
    'template-placeholder',
    L.root,
    2,
    '{table}',
    '{kind.name}',
  ]);
  reports('an open brace', (r) => r.append(L.root, conventions('names: { role: "dp_{name" }')), [
    'template-placeholder',
    L.root,
    2,
    'brace',
  ]);
  reports('an unknown kind', (r) => r.replace(L.usageProduct, 'aggregate', 'toString'), [
    'kind-unknown',
    L.usageProduct,
    'kind',
    'source-aligned',
  ]);
  reports('a kind that is removed', (r) => r.append(L.root, conventions('kinds: { aggregate: null }')), [
    'kind-unknown',
    L.usageProduct,
    'kind',
  ]);
  reports('a kind that is added', (r) =>
    addProduct(r.append(L.root, conventions('kinds: { model: { prefix: ml } }')), 'ml_churn', 'churn', 'model'),
  );
  reports(
    'a domain outside the list, and none',
    (r) => r.append(L.root, conventions('domains: [plans]')).replace(L.loansProduct, 'domain: lending\n', ''),
    ['domain-unknown', L.usageProduct, 'planning', 'plans'],
    ['domain-unknown', L.loansProduct, 1],
  );
});

describe('snake-case and folder-name', () => {
  reports('a product', (r) => r.replace(L.usageProduct, 'name: usage', 'name: Usage'), [
    'snake-case',
    L.usageProduct,
    'Usage',
    "'usage'",
  ]);
  reports('a port', (r) => addPort(r, L.usageDir, 'outputs', 'agg_usage_V2'), ['snake-case', L.usageProduct, 'V2']);
  reports('a table', (r) => r.replace(L.visits, 'name: visits', 'name: 7days'), ['snake-case', L.visits, '7days']);
  reports('a column', (r) => r.replace(L.loans, 'phone', 'phoneNumber'), [
    'snake-case',
    L.loans,
    'phoneNumber',
    'phone_number',
  ]);
  reports('a folder, which spares the ports', (r) => r.replace(L.usageProduct, 'name: usage', 'name: use'), [
    'folder-name',
    L.usageProduct,
    'name: use',
    'agg_use',
  ]);
});

describe('port-name', () => {
  reports(
    'no default output',
    (r) =>
      r
        .move(`${L.usageDir}/outputs/agg_usage`, `${L.usageDir}/outputs/main`)
        .replace(L.usageProduct, '- agg_usage', '- main'),
    ['port-name', L.usageProduct, 'outputs', 'agg_usage'],
  );
  reports('a further port', (r) => addPort(r, L.usageDir, 'outputs', 'agg_usage_weekly'));
  for (const name of ['weekly', 'agg_usage_', 'agg_usage_private', 'agg_usage_published']) {
    reports(`the output ${name}`, (r) => addPort(r, L.usageDir, 'outputs', name), [
      'port-name',
      L.usageProduct,
      `- ${name}`,
    ]);
  }
  const source = 'source: gates\nschedule: "30 2 * * *"\n';
  reports('a source', (r) => addPort(r, L.loansDir, 'inputs', 'gates', source), ['port-name', L.loansProduct, 'gates']);
  reports('an output named like a source', (r) => addPort(r, L.loansDir, 'inputs', 'sa_loans', source), [
    'port-name',
    L.loansProduct,
    10,
    'source port',
  ]);
  reports(
    'an input under another name',
    (r) =>
      r
        .move(`${L.usageDir}/inputs/sa_loans`, `${L.usageDir}/inputs/loans`)
        .replace(L.usageProduct, '- sa_loans', '- loans'),
    ['port-name', `${L.usageDir}/inputs/loans/port.yaml`, 'from'],
  );
});

describe('name-too-long', () => {
  reports('63 bytes', (r) => r.replace(L.loans, 'phone', 'p'.repeat(63)));
  reports('64 bytes', (r) => r.replace(L.loans, 'phone', 'p'.repeat(64)), ['name-too-long', L.loans, 'ppp', '63']);
  reports('DuckDB has no limit', (r) =>
    r.replace(L.loans, 'phone', 'p'.repeat(64)).append(L.root, 'warehouse: duckdb\n'),
  );
  reports('a role, counted in bytes', (r) => r.replace(L.loansPort, 'librarians', 'ä'.repeat(32)), [
    'name-too-long',
    L.loansPort,
    'ää',
  ]);
  const name = 'n'.repeat(62);
  reports('all derived names at once', (r) => addProduct(r, `sa_${name}`, name, 'source-aligned'), [
    'name-too-long',
    `data-products/sa_${name}/dataproduct.yaml`,
    'name:',
  ]);
});

describe('duplicates', () => {
  const copy = `${L.loansDir}/outputs/sa_loans/copy.yml`;
  reports('a table', (r) => r.write(copy, r.read(L.scans)), ['table-duplicate', copy, 'name: scans', L.scans, copy]);
  reports('a role', (r) => r.append(L.root, conventions('names: { role: builder }')), [
    'name-duplicate',
    L.loansProduct,
    'name:',
    'agg_usage',
    'builder',
  ]);
  reports(
    "a port named like another product's private schema",
    (r) => addProduct(r, 'sa_loans_private', 'loans_private', 'source-aligned'),
    ['name-duplicate', 'data-products/sa_loans_private/dataproduct.yaml', 'name:', 'sa_loans and sa_loans_private'],
  );
});

describe('templates and kinds', () => {
  reports('a default kind keeps its prefix', (r) =>
    r.append(L.root, conventions('kinds: { aggregate: {}, source-aligned: { prefix: } }')),
  );
  reports('a new kind needs one', (r) => r.append(L.root, conventions('kinds: { report: {} }')), [
    'missing-key',
    L.root,
    2,
    'prefix',
  ]);
  reports(
    'the published schema is the private one',
    (r) => r.append(L.root, conventions('names: { published_schema: "{kind.prefix}_{name}_private" }')),
    ['invalid-value', L.root, 2, 'private_port', 'published_schema'],
  );
});

describe('a name that is not snake_case does not spill onto what mentions it', () => {
  reports('a table', (r) => r.replace(L.scans, 'name: scans', 'name: Scans'), ['snake-case', L.scans, 2]);
  reports('a column', (r) => r.replace(L.loans, 'name: lent_at', 'name: lentAt'), ['snake-case', L.loans, 'lentAt']);
});
