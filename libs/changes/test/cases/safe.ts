import { LIBRARY } from '#core/testing';
import { TODAY } from '../git-repo.js';
import { addPort, EXTRA, PHONE, table, withoutState } from '../library.js';
import {
  append,
  both,
  type Case,
  deprecateState,
  FINES,
  OF_LOANS,
  OF_USAGE,
  only,
  remove,
  removePort,
  severity,
  stopReading,
  swap,
  TOP,
  unlistUsage,
  write,
} from './edits.js';

const { loans, loansPort, loansProduct, loansDir, scans, visits, usageProduct, usagePort } = LIBRARY;

export const SAFE: Case[] = [
  [
    'the descriptions of a product and of its port',
    both(append(loansProduct, 'description: Lent\n'), append(loansPort, 'description: Lent\n')),
    [
      ['safe description-changed:sa_loans:product', loansProduct, 'Lent', OF_LOANS],
      ['safe description-changed:sa_loans', loansPort, 'Lent', OF_LOANS],
    ],
  ],
  [
    'a port added, whose readers gain access',
    addPort,
    [
      ['access reader-added:sa_loans_extra:auditors', `${EXTRA}/port.yaml`, 'auditors', only('auditors')],
      ['safe port-added:sa_loans_extra', loansProduct, 'extra', only('auditors')],
    ],
  ],
  [
    'a table added',
    write(FINES, table('fines', 'name: amount, type: int')),
    [['safe table-added:sa_loans.fines', FINES, 'fines', OF_LOANS]],
  ],
  [
    'a column added',
    swap(loans, PHONE, `${PHONE}  - { name: due_on, type: date }\n`),
    [['safe column-added:sa_loans.loans.due_on', loans, 'due_on', OF_LOANS]],
  ],
  [
    'a rule added',
    swap(loans, 'type: timestamp\n', 'type: timestamp\n    rules: [not_null]\n'),
    [['safe rule-tightened:sa_loans.loans.lent_at:not_null', loans, '[not_null]', OF_LOANS]],
  ],
  [
    'a severity raised',
    swap(loans, 'warning', 'error'),
    [['safe rule-tightened:sa_loans.loans.loan_id:unique', loans, 'unique', OF_LOANS]],
    severity('unique', 'warning'),
  ],
  [
    'row_count removed',
    swap(loans, 'rules:\n  - { rule: row_count, min: 1 }\n', ''),
    [['safe check-changed:sa_loans.loans:row_count+', loans, TOP, OF_LOANS]],
  ],
  [
    'freshness shortened',
    swap(usagePort, '2d', '36h'),
    [['safe freshness-tightened:agg_usage', usagePort, '36h', OF_USAGE]],
  ],
  [
    'a description',
    append(loans, 'description: Lent\n'),
    [['safe description-changed:sa_loans.loans', loans, 'Lent', OF_LOANS]],
  ],
  [
    'an owner',
    swap(loansProduct, 'Lending desk', 'Front desk'),
    [['safe owner-changed:sa_loans:owner', loansProduct, 'owner', OF_LOANS]],
  ],
  [
    'another spelling',
    swap(loans, 'integer', 'INT'),
    [['safe type-respelled:sa_loans.loans.loan_id', loans, 'INT', OF_LOANS]],
  ],
  [
    'a longer varchar',
    swap(loans, '(10)', '(11)'),
    [['safe type-widened:sa_loans.loans.state', loans, '(11)', OF_LOANS]],
  ],
  [
    'a larger integer',
    swap(loans, 'integer', 'bigint'),
    [['safe type-widened:sa_loans.loans.loan_id', loans, 'bigint', OF_LOANS]],
  ],
  [
    'a deprecation',
    deprecateState('2031-01-01'),
    [['safe deprecation-changed:sa_loans.loans.state', loans, '2031', OF_LOANS]],
  ],
  [
    'a column removed on its date',
    both(swap(loans, `    deprecated: ${TODAY}\n`, ''), withoutState),
    [['safe deprecated-removed:sa_loans.loans.state', loans, 'columns', OF_LOANS]],
    deprecateState(TODAY),
  ],
  [
    'a table removed after its date',
    remove(loans),
    [['safe deprecated-removed:sa_loans.loans', loansPort, TOP, OF_LOANS]],
    append(loans, 'deprecated: 2030-01-01\n'),
  ],
  [
    'a port removed after the date of its last table',
    removePort,
    [['safe deprecated-removed:sa_loans_extra', loansProduct, 'outputs', only('auditors')]],
    both(addPort, append(`${EXTRA}/fines.yaml`, 'deprecated: 2030-01-01\n')),
  ],
  [
    'a product that no longer reads removed',
    both(stopReading, unlistUsage),
    [['safe unused-reader-removed:sa_loans:dp_agg_usage', loansPort, ' readers', only('dp_agg_usage')]],
  ],
];

export const NONE: Case[] = [
  ['a private table', both(swap(scans, 'barcode, type: text', 'code, type: int, pii: true')), []],
  [
    'build code',
    both(write(`${loansDir}/src/load.py`, 'def build():\n    return 1\n'), append(loans, '  params: { a: 1 }\n')),
    [],
  ],
  ['the same freshness in another unit', swap(loansPort, '1d', '24h'), []],
  ['accepted values in another order', swap(loans, 'out, back', 'back, out, back'), []],
  ['a severity spelled out', severity('unique', 'error'), []],
  [
    'a default lowered that every rule overrides',
    both(append(usageProduct, 'severity: none\n'), append(visits, '  severity: error\n')),
    [],
  ],
  [
    'a rule removed that was off',
    swap(loans, '      - { rule: unique, severity: none }\n', ''),
    [],
    severity('unique', 'none'),
  ],
  ["a product's role written out", swap(loansPort, 'product: agg_usage', 'dp_agg_usage'), []],
  ['the products moved to another folder', both((repo) => repo.move('data-products', 'dataproducts')), []],
];
