import { describe } from 'vitest';
import { LIBRARY as L, reports } from '#core/testing';

reports('the library repo is valid', () => {});

describe('yaml-syntax', () => {
  const syntax = 'yaml-syntax';
  reports('an empty file', (r) => r.write(L.usageProduct, '# nothing\n'), [syntax, L.usageProduct, 1, 'empty']);
  reports('a list', (r) => r.write(L.scans, '- a\n'), [syntax, L.scans, 1, 'mapping']);
  reports('an open bracket is on a line that exists', (r) => r.write(L.visits, 'a: [\n'), [syntax, L.visits, 1]);
  reports(
    'an open quote does not swallow the lines below',
    (r) => r.replace(L.loans, '    pii: true', "    description: 'open\n    pii: true\n    meta: closed'"),
    [syntax, L.loans, 'pii'],
  );
  reports('a tab', (r) => r.replace(L.usagePort, '  readers', '\treaders'), [syntax, L.usagePort, '\treaders', 'tab']);
  reports('a repeated key', (r) => r.append(L.visits, 'name: again\n'), [syntax, L.visits, 'again', "'name'"]);
  reports('a second document', (r) => r.append(L.visits, '---\nname: b\n'), [syntax, L.visits, '---', 'document']);
  reports('a final document marker is harmless', (r) => r.append(L.visits, '---\n'));
  reports('a merge conflict', (r) => r.append(L.visits, '<<<<<<< ours\na: 1\n=======\na: 2\n>>>>>>> theirs\n'), [
    syntax,
    L.visits,
    '<<<',
    'conflict',
  ]);
  reports('a colon in a value', (r) => r.append(L.visits, 'description: note: this\n'), [
    syntax,
    L.visits,
    'note',
    'quote',
  ]);
  for (const cron of ['*/10 * * * *', '* * * * *']) {
    reports(`the unquoted cron ${cron}`, (r) => r.replace(L.loansSource, '"30 2 * * *"', cron), [
      syntax,
      L.loansSource,
      'schedule',
      `"${cron}"`,
    ]);
  }
  reports(
    'Windows-1252',
    (r) => r.write(L.loansProduct, Buffer.from(r.read(L.loansProduct).replace('desk', 'Büro'), 'latin1')),
    [syntax, L.loansProduct, 'owner', 'UTF-8'],
  );
  reports('UTF-16 without its mark', (r) => r.write(L.scans, Buffer.from(r.read(L.scans), 'utf16le')), [
    syntax,
    L.scans,
    1,
    'UTF-16',
  ]);
  reports('a broken product still offers its port and has its role', (r) => r.write(L.loansProduct, '['), [
    syntax,
    L.loansProduct,
    1,
  ]);
  reports('a broken product input is not taken for a source', (r) => r.write(L.usageInput, '['), [
    syntax,
    L.usageInput,
    1,
  ]);
  reports('a broken root file stops the product checks', (r) => r.write(L.root, '[').remove(L.usagePort), [
    syntax,
    L.root,
    1,
  ]);
});

describe('file-limit', () => {
  const nested = (depth: number) => `meta: { a: ${'['.repeat(depth - 2)}${']'.repeat(depth - 2)} }\n`;
  reports('64 levels', (r) => r.append(L.visits, nested(64)));
  reports('65 levels', (r) => r.append(L.visits, nested(65)), ['file-limit', L.visits, 1, '64']);
  reports('9,000 levels', (r) => r.append(L.visits, nested(9000)), ['file-limit', L.visits, 1, '64']);
  reports(
    '65 levels through aliases',
    (r) => {
      const levels = Array.from({ length: 65 }, (_, level) => `  - &n${level + 1} [*n${level}]\n`);
      r.append(L.visits, `meta:\n  list:\n  - &n0 x\n${levels.join('')}`);
    },
    ['file-limit', L.visits, 1, '64'],
  );
  reports('an alias inside its own anchor', (r) => r.append(L.visits, 'meta: &m { a: *m }\n'), [
    'file-limit',
    L.visits,
    1,
    'alias',
  ]);
  reports(
    'two million nodes from two lines',
    (r) => r.append(L.visits, `meta:\n  a: &a [${'0,'.repeat(2000)}]\n  b: [${'*a ,'.repeat(1000)}]\n`),
    ['file-limit', L.visits, 1, '1,000,000'],
  );
  reports('over 4 MiB', (r) => r.append(L.visits, `#${'-'.repeat(2 ** 22)}`), ['file-limit', L.visits, 1, '4 MiB']);
});

describe('file-layout', () => {
  reports('no product file', (r) => r.remove(L.loansProduct), ['file-layout', L.loansProduct, 1]);
  reports('no port file', (r) => r.remove(L.loansPort), ['file-layout', L.loansPort, 1]);
  for (const file of [L.root, L.loansProduct, L.usageInput]) {
    reports(`both spellings of ${file}`, (r) => r.write(file.replace('.yaml', '.yml'), r.read(file)), [
      'file-layout',
      file,
      1,
      '.yml',
    ]);
  }
  reports('other folders are no products', (r) =>
    r.write('data-products/notes/todo.yaml', '[').write('data-products/.old/dataproduct.yaml', '['),
  );
});

describe('schema-version', () => {
  reports(
    'missing, and checks go on',
    (r) => r.replace(L.usagePort, 'schema_version: 1', 'colour: red'),
    ['schema-version', L.usagePort, 1],
    ['unknown-key', L.usagePort, 1],
  );
  reports('newer', (r) => r.write(L.scans, '# new\nschema_version: "2"\nshape: round\n'), [
    'schema-version',
    L.scans,
    2,
    'upgrade',
  ]);
  reports('nonsense', (r) => r.replace(L.scans, 'version: 1', 'version: one'), ['invalid-value', L.scans, 1]);
});

describe('keys', () => {
  reports('a near miss', (r) => r.replace(L.loans, 'pii:', 'PII:'), [
    'unknown-key',
    L.loans,
    'PII',
    "did you mean 'pii'?",
  ]);
  reports('an unknown key without a value', (r) => r.append(L.usageInput, 'colour:\n'), [
    'unknown-key',
    L.usageInput,
    'colour',
  ]);
  reports(
    'a key named like a member of Object',
    (r) => r.append(L.scans, '__proto__: {}\nconstructor: 1\n'),
    ['unknown-key', L.scans, '__proto__'],
    ['unknown-key', L.scans, 'constructor'],
  );
  reports('an argument of another rule', (r) => r.replace(L.loans, 'min: 1', 'min: 1, values: [a]'), [
    'unknown-key',
    L.loans,
    'min: 1',
    'values',
  ]);
  reports(
    'an unknown key in the root file stops nothing',
    (r) => r.append(L.root, 'colour: red\n').replace(L.usagePort, '2d', '2h'),
    ['freshness-too-short', L.usagePort, '2h'],
    ['unknown-key', L.root, 'colour'],
  );
  reports(
    'a missing key is at the start of its mapping',
    (r) => r.write(L.loansProduct, `# ours\n${r.read(L.loansProduct).replace('Lending desk', '')}`),
    ['missing-key', L.loansProduct, 2, 'owner'],
  );
  reports('a source without a schedule', (r) => r.replace(L.loansSource, 'schedule: "30 2 * * *"', ''), [
    'missing-key',
    L.loansSource,
    1,
    'schedule',
  ]);
  reports(
    'a column without a name may be the freshness column',
    (r) => r.replace(L.loans, 'name: lent_at', 'description: when'),
    ['missing-key', L.loans, 'when', 'name'],
  );
  reports(
    'a table without a name is still checked',
    (r) => r.replace(L.scans, 'name: scans\n', '').replace(L.scans, 'load.py', 'lost.py'),
    ['missing-key', L.scans, 1],
    ['entrypoint-invalid', L.scans, 'lost.py'],
  );
});

describe('invalid-value', () => {
  const invalid = (from: string, to: string, ...mentions: string[]) =>
    reports(to, (r) => r.replace(L.loans, from, to), ['invalid-value', L.loans, to, ...mentions]);
  invalid('pii: true', 'pii: maybe', 'true or false');
  invalid('pii: true', 'deprecated: 2027-02-29', 'YYYY-MM-DD');
  invalid('pii: true', 'meta: 1.10', 'mapping');
  invalid('[out, back]', '[]', 'at least one');
  invalid('[out, back]', '[out, null]');
  invalid('min: 1', 'min: 1.5', 'whole number');
  invalid('min: 1', 'min: -1');
  invalid('min: 1', 'min: 3, max: 2');
  invalid('min: 1', 'severity: none', 'no bound');
  invalid('min: 1', 'min: 1, severity: Warning', "did you mean 'warning'?");
  invalid('{ rule: row_count, min: 1 }', 'row_count', 'no short form');
  invalid('- unique', '- accepted_values', 'values: ...');
  invalid('src/load.py:build', '[src/load.py]', 'text');
  for (const type of [
    'int; drop table x',
    'int -- note',
    'int /* note */',
    'numeric(10',
    'int)(',
    "enum('a)",
    'int[)',
    'text $$',
  ]) {
    invalid('varchar(10)', JSON.stringify(type));
  }
  for (const type of ["enum('a(', 'it''s')", 'numeric(10, 2)[]', 'struct("a b" int)', 'timestamp with time zone']) {
    reports(`the type ${type} is fine`, (r) => r.replace(L.loans, 'varchar(10)', JSON.stringify(type)));
  }
  for (const duration of ['0d', '1.5d', '24', '1D', '-1d']) {
    reports(`freshness ${duration}`, (r) => r.replace(L.loansPort, '1d', duration), [
      'invalid-value',
      L.loansPort,
      'freshness',
    ]);
  }
  reports('the reader public', (r) => r.replace(L.loansPort, 'librarians', 'Public'), [
    'invalid-value',
    L.loansPort,
    'Public',
    'everyone',
  ]);
  reports(
    'a product whose role would be public',
    (r) =>
      r
        .append(
          L.root,
          'conventions: { names: { role: "{kind.prefix}blic", dataproduct: "x_{name}" }, kinds: { odd: { prefix: pu } } }\n',
        )
        .remove('data-products')
        .write('data-products/x_a/dataproduct.yaml', 'schema_version: 1\nname: a\nkind: odd\nowner: A team\n'),
    ['invalid-value', 'data-products/x_a/dataproduct.yaml', 2],
  );
  reports('an empty item', (r) => r.replace(L.loansPort, '- product: agg_usage', '- # who?'), [
    'invalid-value',
    L.loansPort,
    'who?',
  ]);
  reports(
    'an invalid reader list may hide the reader',
    (r) => r.write(L.loansPort, 'schema_version: 1\naccess:\n  readers: librarians\n'),
    ['invalid-value', L.loansPort, 3, 'list'],
  );
  reports(
    'a value behind an alias is reported once, where it is written',
    (r) =>
      r
        .replace(L.loans, 'columns:', 'meta: { level: &level loud }\ncolumns:')
        .replace(
          L.loans,
          '- unique',
          '- { rule: unique, severity: *level }\n      - { rule: not_null, severity: *level }',
        ),
    ['invalid-value', L.loans, '&level'],
  );
  reports(
    'a merged value is reported where it is written',
    (r) =>
      r
        .replace(L.loans, 'columns:', 'meta:\n  base: &base\n    pii: perhaps\ncolumns:')
        .replace(L.loans, 'pii: true', '<<: *base'),
    ['invalid-value', L.loans, 'perhaps'],
  );
  for (const folder of ['../out', '/tmp/out', 'a/../../out', 'C:\\out']) {
    reports(`output_dir ${folder}`, (r) => r.append(L.root, `output_dir: ${folder}\n`), [
      'invalid-value',
      L.root,
      2,
      'out of the repo',
    ]);
  }
  for (const [folder, fix] of [
    ['data-product', "did you mean 'data-products'?"],
    ['Data-Products/', "did you mean 'data-products'?"],
    ['teams/data', 'dpb init'],
    ['datapatchbay.yaml', 'is not a folder'],
  ]) {
    reports(`products_dir ${folder}`, (r) => r.append(L.root, `products_dir: ${folder}\n`), [
      'invalid-value',
      L.root,
      2,
      fix,
    ]);
  }
  reports('products_dir ./data-products/', (r) => r.append(L.root, 'products_dir: ./data-products/\n'));
  reports('no products yet, and no products_dir', (r) => r.remove('data-products'));
  reports(
    'a spoiled root setting stops the product checks',
    (r) => r.append(L.root, 'publish: never\n').remove(L.usagePort),
    ['invalid-value', L.root, 2],
  );
});

describe('quality rules and columns', () => {
  reports('an unknown short rule', (r) => r.replace(L.loans, 'not_null', 'notnull'), [
    'unknown-rule',
    L.loans,
    'notnull',
    'accepted_values',
    "did you mean 'not_null'?",
  ]);
  reports('a column rule on a table', (r) => r.replace(L.loans, 'rule: row_count', 'rule: unique'), [
    'unknown-rule',
    L.loans,
    'rule: unique',
    'primary_key',
  ]);
  reports('an unknown freshness column', (r) => r.replace(L.loans, 'column: lent_at', 'column: lent_on'), [
    'unknown-column',
    L.loans,
    'lent_on',
    'lent_at',
  ]);
  reports('an unknown key column', (r) => r.replace(L.visits, '      - week', '      - week\n      - year'), [
    'unknown-column',
    L.visits,
    'year',
  ]);
  reports('a column twice', (r) => r.replace(L.visits, 'name: loans', 'name: "week"'), [
    'column-duplicate',
    L.visits,
    '"week"',
  ]);
});

reports('a duration in upper case', (r) => r.replace(L.usagePort, '2d', '2D'), [
  'invalid-value',
  L.usagePort,
  'freshness',
  'such as 2d',
]);
reports('a number in quotes', (r) => r.replace(L.loans, 'min: 1', 'min: "1"'), [
  'invalid-value',
  L.loans,
  'min',
  'remove the quotes',
]);

describe('a type', () => {
  const typed = (type) => (r) => r.replace(L.visits, 'type: date', `type: ${JSON.stringify(type)}`);
  for (const type of ['text.', '.text', 'numeric(10, 2).', 'ｔｅｘｔ', 'varchar（10）', 'double\u00a0precision']) {
    reports(`${type} is invalid`, typed(type), ['invalid-value', L.visits, JSON.stringify(type)]);
  }
  for (const type of ['pg_catalog.text', '"my schema"."état"', "enum('a.', '.b')"])
    reports(`${type} is valid`, typed(type));
});
