import { describe } from 'vitest';
import { LIBRARY, reports } from '#core/testing';

const { usageInput, loans } = LIBRARY;

describe('uses', () => {
  const using = (text: string) => (repo) => repo.append(usageInput, `uses:\n  ${text}\n`);
  reports('columns of the contract', using('loans: [loan_id, state]'));
  reports('a private table', using('scans: [barcode]'), ['uses-unknown', usageInput, 'scans', "no table 'scans'"]);
  reports('a misspelled column', using('loans:\n    - loan_id\n    - stat'), [
    'uses-unknown',
    usageInput,
    '- stat',
    "did you mean 'state'",
  ]);
});

describe('replaced_by', () => {
  const marking = (keys: string) => (repo) =>
    repo
      .append(LIBRARY.root, 'rules: { deprecated-read: off }\n')
      .replace(loans, '    pii: true\n', `    pii: true\n    ${keys}\n`);
  const replacedBy = (name: string) => marking(`deprecated: 2099-01-01\n    replaced_by: ${name}`);
  for (const name of ['state', 'loans.state', 'agg_usage.visits', 'agg_usage.visits.week'])
    reports(name, replacedBy(name));
  for (const name of ['phone', 'scans', 'agg_usage.visits.day']) {
    reports(name, replacedBy(name), ['successor-unknown', loans, 'replaced_by', `'${name}' is no other`]);
  }
  reports('without a date', marking('replaced_by: state'), [
    'successor-unknown',
    loans,
    'replaced_by',
    'not deprecated',
  ]);
});
