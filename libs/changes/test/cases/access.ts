import { LIBRARY } from '#core/testing';
import { addPort, BOARD, EXTRA, PHONE, table } from '../library.js';
import {
  append,
  both,
  type Case,
  FINES,
  MASKED,
  OF_LOANS,
  only,
  remove,
  swap,
  TOP,
  USAGE_ONLY,
  unlistUsage,
  write,
} from './edits.js';

const { root, loans, loansPort, loansProduct, scans, usageProduct, usagePort } = LIBRARY;

export const ACCESS: Case[] = [
  [
    'a table moved to a port with other readers',
    (repo) => repo.move(loans, `${EXTRA}/loans.yaml`),
    [
      ['breaking table-removed:sa_loans.loans', loansPort, TOP, OF_LOANS],
      ['access pii-reader-added:sa_loans_extra.loans:librarians', `${EXTRA}/loans.yaml`, 'name', only('librarians')],
      ['access reader-added:sa_loans_extra.loans:auditors', `${EXTRA}/loans.yaml`, 'name', only('auditors')],
      ['safe table-added:sa_loans_extra.loans', `${EXTRA}/loans.yaml`, 'name', only('auditors front_desk librarians')],
    ],
    both(addPort, append(`${EXTRA}/port.yaml`, '  pii_readers: [librarians, front_desk]\n')),
  ],
  [
    'a reader added',
    swap(loansPort, '- librarians\n', '- librarians\n    - Night shift\n'),
    [['access reader-added:sa_loans:Night%20shift', loansPort, 'Night', only('Night shift')]],
  ],
  [
    'a PII reader added',
    append(loansPort, '    - auditors\n'),
    [['access pii-reader-added:sa_loans:auditors', loansPort, 'auditors', only('auditors')]],
  ],
  [
    'a reader moved to the PII readers',
    both(unlistUsage, append(loansPort, '    - product: agg_usage\n')),
    [['access pii-reader-added:sa_loans:dp_agg_usage', loansPort, 'agg_usage', USAGE_ONLY]],
  ],
  [
    'a reader also listed as a PII reader',
    append(loansPort, '    - "librarians"\n'),
    [['access pii-reader-added:sa_loans:librarians', loansPort, '"librarians"', only('librarians')]],
  ],
  [
    'a column no longer PII',
    swap(loans, 'true', 'false'),
    [['access pii-removed:sa_loans.loans.phone', loans, 'pii', MASKED]],
  ],
  [
    'a private column no longer PII',
    swap(scans, ', pii: true', ''),
    [['access pii-removed:sa_loans_private.scans.barcode', scans, 'barcode', ' | dp_agg_usage librarians | ']],
    swap(scans, 'type: text', 'type: text, pii: true'),
  ],
  [
    'a PII column removed, and added again at the end without the mark',
    both(swap(loans, PHONE, ''), swap(loans, 'freshness_column', '  - { name: phone, type: text }\nfreshness_column')),
    [['access pii-removed:sa_loans.loans.phone', loans, 'phone', MASKED]],
  ],
  [
    'a column renamed out of PII',
    swap(loans, PHONE, '  - { name: contact, type: text }\n'),
    [
      ['breaking column-removed:sa_loans.loans.phone', loans, 'columns', OF_LOANS],
      ['access pii-replaced:sa_loans.loans.contact', loans, 'contact', MASKED],
      ['safe column-added:sa_loans.loans.contact', loans, 'contact', OF_LOANS],
    ],
  ],
  [
    'a PII column moved to another table without the mark',
    both(swap(loans, PHONE, ''), write(FINES, table('fines', 'name: amount, type: int', 'name: phone, type: text'))),
    [
      ['breaking column-removed:sa_loans.loans.phone', loans, 'columns', OF_LOANS],
      ['access pii-replaced:sa_loans.fines.phone', FINES, 'phone', MASKED],
      ['safe table-added:sa_loans.fines', FINES, 'fines', OF_LOANS],
    ],
  ],
  [
    'a table and its PII column renamed at once',
    both(swap(loans, PHONE, '  - { name: contact, type: text }\n'), swap(loans, 'name: loans', 'name: lendings')),
    [
      ['breaking table-removed:sa_loans.loans', loansPort, TOP, OF_LOANS],
      ['access pii-replaced:sa_loans.lendings.contact', loans, 'contact', MASKED],
      ['safe table-added:sa_loans.lendings', loans, 'lendings', OF_LOANS],
    ],
  ],
  [
    "a reader's role changed by its kind, with the port's files untouched",
    swap(usageProduct, 'kind: aggregate', 'kind: summary'),
    [
      [
        'breaking reader-removed:sa_loans:aggregate_usage',
        loansPort,
        ' readers',
        'agg_usage | aggregate_usage | ca_board',
      ],
      ['access role-changed:agg_usage', usageProduct, 'name', only('summary_usage')],
      ['access reader-added:sa_loans:summary_usage', loansPort, 'agg_usage', 'agg_usage | summary_usage | ca_board'],
    ],
    append(root, 'conventions:\n  kinds: { summary: { prefix: agg } }\n  names: { role: "{kind.name}_{name}" }\n'),
  ],
  [
    'a changed role template',
    append(root, 'conventions:\n  names: { role: "{name}" }\n'),
    [
      ['breaking reader-removed:sa_loans:dp_agg_usage', loansPort, ' readers', 'agg_usage | dp_agg_usage | '],
      ['access role-changed:agg_usage', usageProduct, 'name', only('usage')],
      ['access role-changed:sa_loans', loansProduct, 'name', only('loans')],
      ['access reader-added:sa_loans:usage', loansPort, 'agg_usage', 'agg_usage | usage | '],
    ],
    both(remove(BOARD), swap(usagePort, '    - product: ca_board\n', '')),
  ],
  [
    'a rule lowered, and one raised',
    append(root, 'rules:\n  pii-not-carried: error\n  snake-case: warning\n'),
    [['access rule-lowered:snake-case', root, 'snake-case', ' |  | ']],
  ],
  [
    'a raised rule left to its default',
    swap(root, 'rules: { pii-not-carried: error }\n', ''),
    [['access rule-lowered:pii-not-carried', root, TOP, ' |  | ']],
    append(root, 'rules: { pii-not-carried: error }\n'),
  ],
  [
    'another warehouse, which an environment follows',
    append(root, 'warehouse: duckdb\n'),
    [['access warehouse-changed', root, 'duckdb', ' |  | ']],
    append(root, 'environments:\n  staging: { connection: staging }\n'),
  ],
  [
    'another warehouse in one environment',
    swap(root, 'postgres', 'trino'),
    [['access warehouse-changed:prod', root, 'trino', ' |  | ']],
    append(root, 'environments:\n  prod: { warehouse: postgres }\n'),
  ],
];
