import { describe, expect, test } from 'vitest';
import { CHANGE_RULES, type Change } from '#changes';
import { LIBRARY, type TestRepo } from '#core/testing';
import { diffOf, idsOf, TODAY } from './git-repo.js';
import { addPort, BOARD, EXTRA, library, PHONE, table, withoutState } from './library.js';

const { root, loans, loansPort, loansProduct, loansDir, scans, visits, usageProduct, usagePort, usageDir } = LIBRARY;

type Edit = (repo: TestRepo) => TestRepo;
/** The class and id, the file and a text on the line that is pointed at, and `products | roles | downstream`. */
type Expected = [change: string, file: string, text: string, reach: string];
type Case = [title: string, edit: Edit, expected: Expected[], prepare?: Edit];

const swap =
  (file: string, from: string, to: string): Edit =>
  (repo) =>
    repo.replace(file, from, to);
const both =
  (...edits: Edit[]): Edit =>
  (repo) =>
    edits.reduce((edited, edit) => edit(edited), repo);
const append =
  (file: string, text: string): Edit =>
  (repo) =>
    repo.append(file, text);
const write =
  (file: string, text: string): Edit =>
  (repo) =>
    repo.write(file, text);
const remove =
  (path: string): Edit =>
  (repo) =>
    repo.remove(path);

const OF_LOANS = 'agg_usage | dp_agg_usage front_desk librarians | ca_board';
const MASKED = 'agg_usage | dp_agg_usage librarians | ca_board';
const OF_USAGE = 'ca_board | dp_ca_board planners | ';
const USAGE_ONLY = 'agg_usage | dp_agg_usage | ca_board';
const only = (role: string) => ` | ${role} | `;

const TOP = 'schema_version';
const FINES = `${loansDir}/outputs/sa_loans/fines.yaml`;
const removePort = both(remove(EXTRA), swap(loansProduct, '  - sa_loans_extra\n', ''));
const stopReading = both(remove(`${usageDir}/inputs`), swap(usageProduct, 'inputs:\n  - sa_loans\n', ''));
const unlistUsage = swap(loansPort, '    - product: agg_usage\n', '');
const deprecateState = (date: string) => swap(loans, 'varchar(10)\n', `varchar(10)\n    deprecated: ${date}\n`);
const severity = (rule: string, level: string) => swap(loans, `- ${rule}`, `- { rule: ${rule}, severity: ${level} }`);

const BREAKING: Case[] = [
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

const ACCESS: Case[] = [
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
  ['another warehouse', append(root, 'warehouse: duckdb\n'), [['access warehouse-changed', root, 'duckdb', ' |  | ']]],
];

const SAFE: Case[] = [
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

const NONE: Case[] = [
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

function shown({ class: kind, id, file, line, reach }: Change) {
  const parts = [
    reach.products.map(({ product }) => product),
    reach.roles,
    reach.downstream.map(({ product }) => product),
  ];
  return [
    `${kind} ${id.replace(/\+[\da-f]{8}$/, '+')}`,
    `${file}:${line}`,
    parts.map((part) => part.join(' ')).join(' | '),
  ];
}

describe.each(Object.entries({ breaking: BREAKING, access: ACCESS, safe: SAFE, 'no change': NONE }))(
  '%s',
  (_, cases) => {
    test.each(cases)('%s', (_title, edit, expected, prepare = (repo) => repo) => {
      const after = edit(prepare(library()));
      const diff = diffOf(prepare(library()), after);
      expect(diff.changes.map(shown)).toEqual(
        expected.map(([change, file, text, reach]) => [change, after.at(file, text), reach]),
      );
      expect(diff.ok).toBe(!expected.some(([change]) => change.startsWith('breaking')));
    });
  },
);

test('the cases cover every kind of change that needs no SQL', () => {
  const covered = [...BREAKING, ...ACCESS, ...SAFE].flatMap(([, , expected]) =>
    expected.map(([change]) => change.split(/[ :]/)[1]),
  );
  const kinds = CHANGE_RULES.filter((rule) => !('severity' in rule)).map(({ id }) => id);
  expect(new Set([...covered, 'pii-reached'])).toEqual(new Set(kinds));
});

test('a removed product says what is left to do', () => {
  const [change] = diffOf(library(), library().remove(usageDir)).changes;
  expect(change.notes).toEqual([expect.stringContaining('dpb retire agg_usage')]);
});

test('an id does not change with the line or the name of its file', () => {
  const moved = withoutState()
    .replace(loans, 'columns:', '\n\ncolumns:')
    .move(loans, loans.replace('loans.yaml', 'a.yml'));
  expect(idsOf(diffOf(library(), moved))).toEqual(['column-removed:sa_loans.loans.state']);
});

test('the reach ends on a cycle of products', () => {
  const cyclic = () =>
    library().write(`${loansDir}/inputs/agg_usage/port.yaml`, 'schema_version: 1\nfrom: agg_usage\n');
  const [change] = diffOf(cyclic(), withoutState(cyclic())).changes;
  expect(change.reach.downstream.map(({ product }) => product)).toEqual(['ca_board', 'sa_loans']);
});
