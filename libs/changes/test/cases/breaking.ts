import { LIBRARY } from '#core/testing';
import { addPort, BOARD, EXTRA, PHONE, table, withoutState } from '../library.js';
import {
  append,
  both,
  type Case,
  deprecateState,
  MASKED,
  OF_LOANS,
  OF_USAGE,
  only,
  remove,
  removePort,
  severity,
  swap,
  TOP,
  USAGE_ONLY,
  unlistUsage,
  write,
} from './edits.js';

const { root, loans, loansPort, loansProduct, loansDir, visits, usageProduct, usagePort } = LIBRARY;

export const BREAKING: Case[] = [
  [
    'a date in the past',
    deprecateState('2020-01-01'),
    [['breaking notice-too-short:sa_loans.loans.state', loans, '2020', OF_LOANS]],
  ],
  ['a product removed', remove(loansDir), [['breaking product-removed:sa_loans', root, TOP, OF_LOANS]]],
  [
    'a product renamed',
    both(
      (repo) => repo.move(BOARD, 'data-products/ca_panel'),
      swap('data-products/ca_panel/dataproduct.yaml', 'board', 'panel'),
      swap(usagePort, 'ca_board', 'ca_panel'),
    ),
    [
      ['breaking product-removed:ca_board', root, TOP, ' |  | '],
      ['access reader-added:agg_usage:dp_ca_panel', usagePort, 'ca_panel', 'ca_panel | dp_ca_panel | '],
      ['safe unused-reader-removed:agg_usage:dp_ca_board', usagePort, 'readers', only('dp_ca_board')],
      ['safe product-added:ca_panel', 'data-products/ca_panel/dataproduct.yaml', 'name', ' |  | '],
    ],
  ],
  [
    'a port removed',
    removePort,
    [['breaking port-removed:sa_loans_extra', loansProduct, 'outputs', only('auditors')]],
    addPort,
  ],
  [
    'a port renamed',
    both((repo) => repo.move(EXTRA, `${EXTRA}s`), swap(loansProduct, 'extra', 'extras')),
    [
      ['breaking port-removed:sa_loans_extra', loansProduct, 'outputs', only('auditors')],
      ['access reader-added:sa_loans_extras:auditors', `${EXTRA}s/port.yaml`, 'auditors', only('auditors')],
      ['safe port-added:sa_loans_extras', loansProduct, 'extras', only('auditors')],
    ],
    addPort,
  ],
  ['a table removed', remove(loans), [['breaking table-removed:sa_loans.loans', loansPort, TOP, OF_LOANS]]],
  [
    'a table renamed',
    swap(visits, 'name: visits', 'name: calls'),
    [
      ['breaking table-removed:agg_usage.visits', usagePort, TOP, OF_USAGE],
      ['safe table-added:agg_usage.calls', visits, 'calls', OF_USAGE],
    ],
  ],
  ['a column removed', withoutState, [['breaking column-removed:sa_loans.loans.state', loans, 'columns', OF_LOANS]]],
  [
    'a column renamed',
    swap(loans, 'name: state', 'name: status'),
    [
      ['breaking column-removed:sa_loans.loans.state', loans, 'columns', OF_LOANS],
      ['safe column-added:sa_loans.loans.status', loans, 'status', OF_LOANS],
    ],
  ],
  [
    'a type changed',
    swap(loans, 'integer', 'uuid'),
    [['breaking type-changed:sa_loans.loans.loan_id', loans, 'uuid', OF_LOANS]],
  ],
  [
    'a type narrowed',
    swap(loans, '(10)', '(9)'),
    [['breaking type-changed:sa_loans.loans.state', loans, '(9)', OF_LOANS]],
  ],
  [
    "a type narrowed on an environment's warehouse alone",
    swap(loans, '(10)', '(9)'),
    [['breaking type-changed:sa_loans.loans.state', loans, '(9)', OF_LOANS]],
    append(root, 'warehouse: duckdb\nenvironments:\n  prod: { warehouse: postgres }\n'),
  ],
  [
    'a column newly PII',
    swap(loans, 'type: timestamp\n', 'type: timestamp\n    pii: yes\n'),
    [['breaking pii-added:sa_loans.loans.lent_at', loans, 'pii: yes', MASKED]],
  ],
  [
    'not_null removed',
    swap(loans, '      - not_null\n', ''),
    [['breaking not-null-weakened:sa_loans.loans.loan_id', loans, '    rules', OF_LOANS]],
  ],
  [
    'not_null lowered',
    severity('not_null', 'warning'),
    [['breaking not-null-weakened:sa_loans.loans.loan_id', loans, 'not_null', OF_LOANS]],
  ],
  [
    'unique removed',
    swap(loans, '      - unique\n', ''),
    [['breaking unique-weakened:sa_loans.loans.loan_id', loans, '    rules', OF_LOANS]],
  ],
  [
    'unique switched off',
    swap(loans, 'warning', 'none'),
    [['breaking unique-weakened:sa_loans.loans.loan_id', loans, 'unique', OF_LOANS]],
    severity('unique', 'warning'),
  ],
  [
    'primary_key removed',
    swap(visits, 'rules:\n  - rule: primary_key\n    columns:\n      - week\n', ''),
    [['breaking primary-key-weakened:agg_usage.visits:week', visits, TOP, OF_USAGE]],
  ],
  [
    'primary_key on more columns',
    swap(visits, '      - week\n', '      - week\n      - loans\n'),
    [
      ['breaking primary-key-weakened:agg_usage.visits:week', visits, 'rules', OF_USAGE],
      ['safe rule-tightened:agg_usage.visits:primary_key+', visits, 'primary_key', OF_USAGE],
    ],
  ],
  [
    'primary_key lowered by a default of the product',
    append(usageProduct, 'severity: warning\n'),
    [['breaking primary-key-weakened:agg_usage.visits:week', usageProduct, 'severity', OF_USAGE]],
  ],
  [
    'every rule lowered by the default of the root',
    append(root, 'severity: warning\n'),
    [
      ['breaking accepted-values-weakened:sa_loans.loans.state', root, 'severity', OF_LOANS],
      ['breaking not-null-weakened:sa_loans.loans.loan_id', root, 'severity', OF_LOANS],
      ['breaking primary-key-weakened:agg_usage.visits:week', root, 'severity', OF_USAGE],
      ['breaking unique-weakened:sa_loans.loans.loan_id', root, 'severity', OF_LOANS],
      ['safe check-changed:sa_loans.loans:row_count+', root, 'severity', OF_LOANS],
    ],
  ],
  [
    'an accepted value more',
    swap(loans, 'back]', 'back, lost]'),
    [['breaking accepted-values-changed:sa_loans.loans.state', loans, 'lost', OF_LOANS]],
  ],
  [
    'an accepted value fewer',
    swap(loans, 'out, back', 'out'),
    [['breaking accepted-values-changed:sa_loans.loans.state', loans, '[out]', OF_LOANS]],
  ],
  [
    'an accepted value that differs in its twentieth digit',
    swap(loans, '7891', '7892'),
    [['breaking accepted-values-changed:sa_loans.loans.state', loans, '7892', OF_LOANS]],
    swap(loans, 'back', '12345678901234567891'),
  ],
  [
    'accepted_values removed',
    swap(loans, '    rules:\n      - { rule: accepted_values, values: [out, back] }\n', ''),
    [['breaking accepted-values-weakened:sa_loans.loans.state', loans, 'state', OF_LOANS]],
  ],
  [
    'freshness lengthened',
    swap(loansPort, '1d', '25h'),
    [['breaking freshness-weakened:sa_loans', loansPort, '25h', OF_LOANS]],
  ],
  [
    'freshness dropped',
    swap(loansPort, 'freshness: 1d\n', ''),
    [['breaking freshness-weakened:sa_loans', loansPort, TOP, OF_LOANS]],
  ],
  [
    'a reader removed',
    swap(loansPort, '    - librarians\n', ''),
    [['breaking reader-removed:sa_loans:librarians', loansPort, ' readers', only('librarians')]],
  ],
  [
    'a PII reader removed with its list',
    swap(loansPort, '  pii_readers:\n    - front_desk\n', ''),
    [['breaking reader-removed:sa_loans:front_desk', loansPort, 'access', only('front_desk')]],
  ],
  [
    'a PII reader moved to the readers',
    swap(loansPort, '  pii_readers:\n    - front_desk\n', '    - front_desk\n  pii_readers: []\n'),
    [['breaking pii-reader-removed:sa_loans:front_desk', loansPort, 'pii_readers', only('front_desk')]],
  ],
  [
    'a product that still reads removed',
    unlistUsage,
    [['breaking reader-removed:sa_loans:dp_agg_usage', loansPort, ' readers', USAGE_ONLY]],
  ],
  [
    'a product whose input is broken removed',
    both(unlistUsage, write(LIBRARY.usageInput, 'from: [')),
    [['breaking reader-removed:sa_loans:dp_agg_usage', loansPort, ' readers', USAGE_ONLY]],
  ],
  [
    'a removal a day before its date',
    swap(loans, PHONE.replace('true\n', 'true\n    deprecated: 2030-06-16\n'), ''),
    [['breaking column-removed:sa_loans.loans.phone', loans, 'columns', OF_LOANS]],
    swap(loans, 'pii: true\n', 'pii: true\n    deprecated: 2030-06-16\n'),
  ],
  [
    'a port removed of which only one table is deprecated',
    removePort,
    [['breaking port-removed:sa_loans_extra', loansProduct, 'outputs', only('auditors')]],
    both(
      addPort,
      append(`${EXTRA}/fines.yaml`, 'deprecated: 2020-01-01\n'),
      write(`${EXTRA}/fees.yaml`, table('fees', 'name: fee, type: int')),
    ),
  ],
];
