import { describe } from 'vitest';
import { addPort, addProduct, LIBRARY as L, reports } from '#core/testing';

describe('ports', () => {
  reports('listed without a folder', (r) => r.append(L.usageProduct, '  - agg_usage_more\n'), [
    'port-list',
    L.usageProduct,
    'more',
  ]);
  reports('listed twice', (r) => r.append(L.usageProduct, '  - agg_usage # again\n'), [
    'port-list',
    L.usageProduct,
    'again',
    'twice',
  ]);
  reports('not listed', (r) => r.replace(L.usageProduct, '  - sa_loans\n', ''), [
    'port-list',
    L.usageProduct,
    'inputs',
    'sa_loans',
  ]);
  reports('no list at all', (r) => r.replace(L.usageProduct, 'inputs:\n  - sa_loans\n', ''), [
    'port-list',
    L.usageProduct,
    1,
  ]);
  reports('a key of another form, whatever its value', (r) => r.append(L.loansSource, 'access: 3\n'), [
    'port-form',
    L.loansSource,
    'access',
    'output port',
  ]);
  reports('from on an output', (r) => r.append(L.usagePort, 'from: sa_loans\n'), [
    'port-form',
    L.usagePort,
    'from',
    'product input',
  ]);
  reports('kind table without a table', (r) => r.remove(L.visits), ['port-tables', L.usagePort, 'kind']);
  reports('a table in a product input is not read', (r) => r.write(`${L.usageDir}/inputs/sa_loans/loans.yaml`, '['), [
    'port-tables',
    L.usageInput,
    'from',
  ]);
  reports('a schedule', (r) => r.replace(L.loansSource, '30 2 * * *', '@weekly'), [
    'schedule-invalid',
    L.loansSource,
    'schedule',
    '0 0 * * 0',
  ]);
});

describe('readers', () => {
  reports(
    'a forgotten from does not spill onto the producer',
    (r) => r.write(L.usageInput, 'schema_version: 1\n'),
    ['missing-key', L.usageInput, 1, 'schedule'],
    ['missing-key', L.usageInput, 1, 'source'],
  );
  const own = `${L.usageDir}/inputs/agg_usage/port.yaml`;
  reports('an unknown port', (r) => addPort(r, L.usageDir, 'inputs', 'sa_loan', 'from: sa_loan\n'), [
    'input-unknown',
    `${L.usageDir}/inputs/sa_loan/port.yaml`,
    'from',
    "did you mean 'sa_loans'?",
  ]);
  reports('its own port', (r) => addPort(r, L.usageDir, 'inputs', 'agg_usage', 'from: agg_usage\n'), [
    'input-unknown',
    own,
    'from',
    'own',
  ]);
  reports('not listed', (r) => r.replace(L.loansPort, 'product: agg_usage', 'agg_usage'), [
    'reader-not-listed',
    L.usageInput,
    'from',
    '- product: agg_usage',
    L.loansPort,
  ]);
  reports('listed as a PII reader only', (r) =>
    r.replace(L.loansPort, '    - product: agg_usage\n', '').append(L.loansPort, '    - product: agg_usage\n'),
  );
  reports('no such product', (r) => r.append(L.usagePort, '    - product: sa_loan\n'), [
    'reader-unknown',
    L.usagePort,
    'sa_loan',
    "'sa_loans'",
  ]);
});

describe('freshness-too-short', () => {
  reports('equal is fine', (r) => r.replace(L.usagePort, '2d', '1440m'));
  reports('against the port read', (r) => r.replace(L.usagePort, '2d', '1439m'), [
    'freshness-too-short',
    L.usagePort,
    '1439m',
    'agg_usage',
    'sa_loans',
    '1439m',
    '1d',
  ]);
  reports('against the schedule', (r) => r.replace(L.loansSource, '2 * * *', '2 * * 1-6'), [
    'freshness-too-short',
    L.loansPort,
    '1d',
    'sa_loans_private',
    '30 2 * * 1-6',
    '2 days',
  ]);
});

describe('freshness-unbacked', () => {
  const noPromise = (r) => r.replace(L.loansPort, 'freshness: 1d\n', '');
  const boardPort = 'data-products/ca_board/outputs/ca_board/port.yaml';
  const withBoard = (r, freshness) => {
    addPort(
      addProduct(r, 'ca_board', 'board', 'consumer-aligned'),
      'data-products/ca_board',
      'inputs',
      'agg_usage',
      'from: agg_usage\n',
    );
    return r.append(L.usagePort, '    - product: ca_board\n').append(boardPort, `freshness: ${freshness}\n`);
  };
  reports(
    'a producer without a promise delivers what its source does',
    (r) => noPromise(r).replace(L.usagePort, '2d', '1h'),
    ['freshness-unbacked', L.usagePort, 'freshness', 'sa_loans', '30 2 * * *', 'promise 1d or more'],
  );
  reports('which may be enough', (r) => noPromise(r).replace(L.usagePort, '2d', '1d'));
  reports(
    'through several products',
    (r) => withBoard(noPromise(r).replace(L.usagePort, 'freshness: 2d\n', ''), '1h'),
    ['freshness-unbacked', boardPort, 'freshness', "'agg_usage'", '30 2 * * *'],
  );
  reports(
    'up to the nearest promise',
    (r) => withBoard(r.replace(L.loansPort, '1d', '3d').replace(L.usagePort, 'freshness: 2d\n', ''), '2d'),
    ['freshness-unbacked', boardPort, 'freshness', 'which promises 3d'],
  );
});

describe('warnings', () => {
  const seesPii = (r) => r.append(L.loansPort, '    - product: agg_usage\n');
  reports('PII that is not carried', (r) => seesPii(r).replace(L.visits, 'name: loans', 'name: phone'), [
    'pii-not-carried',
    L.visits,
    'phone',
    'sa_loans.loans',
  ]);
  reports('pii: false states that it is meant', (r) =>
    seesPii(r).replace(L.visits, 'name: loans', 'name: phone\n    pii: false'),
  );
  reports('a plain reader gets only NULL', (r) => r.replace(L.visits, 'name: loans', 'name: phone'));
  reports(
    'a circle of three is one warning',
    (r) => {
      addPort(
        addProduct(r, 'ca_board', 'board', 'consumer-aligned'),
        'data-products/ca_board',
        'inputs',
        'agg_usage',
        'from: agg_usage\n',
      );
      r.append(L.usagePort, '    - product: ca_board\n').replace(L.usagePort, '2d', '1d');
      addPort(r, L.loansDir, 'inputs', 'ca_board', 'from: ca_board\n');
      r.append('data-products/ca_board/outputs/ca_board/port.yaml', 'access: { readers: [{ product: sa_loans }] }\n');
    },
    ['product-cycle', L.usageProduct, 1, 'agg_usage -> sa_loans -> ca_board -> agg_usage'],
  );
});

describe('orchestrator-mismatch', () => {
  const runsOn = (file, orchestrator) => (r) => r.append(file, `orchestrator: ${orchestrator}\n`);
  reports('a reader on Airflow', runsOn(L.loansProduct, 'dagster'), [
    'orchestrator-mismatch',
    L.usageInput,
    'from',
    'never start',
  ]);
  reports('a reader on Dagster', runsOn(L.usageProduct, 'dagster'), ['orchestrator-mismatch', L.usageInput, 'from']);
  reports('a local script is started by hand', runsOn(L.usageProduct, 'local'));
  reports('a schedule starts the reader anyway', (r) =>
    addPort(
      runsOn(L.loansProduct, 'local')(r),
      L.usageDir,
      'inputs',
      'agg_usage_private',
      'source: clock\nschedule: "0 5 * * *"\n',
    ),
  );
});
