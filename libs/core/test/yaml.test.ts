import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isCollection, isPair, LineCounter, parseDocument, stringify, visit } from 'yaml';
import { ExactNumber, parseYaml } from '#core';
import { fuzzing, LIBRARY as L, libraryRepo } from '#core/testing';

const read = (text: string) => parseYaml('f.yaml', Buffer.from(text));

test.each([
  ['no', 'no'],
  ['2024-01-01', '2024-01-01'],
  ['01067', '01067'],
  ['1_000', '1_000'],
  ['-7', -7],
  ['0.25', 0.25],
  ['1.10', new ExactNumber('1.10', '1.10')],
  ['+.5', new ExactNumber('+.5', '0.5')],
  ['0x1F', new ExactNumber('0x1F', '31')],
  ['1e3', new ExactNumber('1e3', '1e3')],
  ['-.inf', new ExactNumber('-.inf', '-Infinity')],
  ['9007199254740993', new ExactNumber('9007199254740993', '9007199254740993')],
])('%s is read exactly', (text, value) => {
  expect(read(`a: ${text}`).value).toStrictEqual({ a: value });
});

test('a number is read as typed where text is wanted', () => {
  const product = libraryRepo().replace(L.loansProduct, 'Lending desk', '1.50').open().product('sa_loans');
  expect([product.owner, product.problems]).toEqual(['1.50', []]);
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['a byte-order mark', (text) => `\uFEFF${text}`],
  ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
  ['document markers', (text) => `%YAML 1.2\n---\n${text}...`],
  ['flow style', (text) => stringify(parseDocument(text).toJS(), { collectionStyle: 'flow' })],
  ['JSON', (text) => JSON.stringify(parseDocument(text).toJS(), null, '\t')],
  [
    'brackets that close under their key',
    (text) =>
      text
        .replace(/^inputs:\n {2}- (.*)/m, 'inputs: [ # ours\n$1,\n]')
        .replace('needs:\n    - scans', 'needs: [\n    scans\n  ]'),
  ],
  ['ON for true', (text) => text.replace('pii: true', 'pii: ON')],
  ['empty optional keys', (text) => `${text}meta:\n`],
])('files saved with %s generate the same', (_name, save) => {
  const saved = libraryRepo();
  for (const file of Object.keys(saved.files).filter((name) => name.endsWith('.yaml')))
    saved.write(file, save(saved.read(file)));
  expect(saved.generate().read('generated/sa_loans.py')).toBe(libraryRepo().generate().read('generated/sa_loans.py'));
});

const scalar = fc.oneof(
  fc.string(),
  fc.string({ unit: 'grapheme' }),
  fc.integer(),
  fc.boolean(),
  fc.constantFrom(null, 'no', 'a\nb\n', '1.0', '- x', '#'),
);
const key = fc.stringMatching(/^[a-z][a-z :#'-]{0,6}$/);
const { map } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, scalar, fc.array(tie('value'), { maxLength: 3 }), tie('map')),
  map: fc.dictionary(key, tie('value'), { maxKeys: 4, noNullPrototype: true }),
}));
const style = fc.record({
  collectionStyle: fc.constantFrom('any', 'flow'),
  indentSeq: fc.boolean(),
  lineWidth: fc.constantFrom(20, 80),
  aliasDuplicateObjects: fc.constant(false),
});

test('the fast reader agrees with the yaml package on values, and on the line of every key and item', () => {
  fc.assert(
    fc.property(map, style, (value, options) => {
      // As a file holds it: the writer may fold a line inside a surrogate pair.
      const text = Buffer.from(stringify(value, options)).toString();
      const lineCounter = new LineCounter();
      const document = parseDocument(text, { lineCounter });
      const ours = read(text);
      expect(ours.value).toEqual(document.toJS());
      const stepInto = (parent, node) => (isPair(node) ? node.key.value : parent.items.indexOf(node));
      visit(document, (_key, node, ancestors) => {
        if (!isCollection(ancestors.at(-1)) || node.type?.startsWith('BLOCK_')) return;
        const chain = [...ancestors, node];
        const steps = chain.flatMap((link, index) =>
          isCollection(chain[index - 1]) ? [stepInto(chain[index - 1], link)] : [],
        );
        const site = steps.reduce((at, step) => at.child(step), ours.at);
        expect(site.position().line).toBe(lineCounter.linePos((isPair(node) ? node.key : node).range[0]).line);
      });
    }),
    fuzzing(500),
  );
});

test.each([
  ['schedule: */5 * * * * # often', '*/5 * * * *'],
  ['schedule:\n  * 5 * * 1,3', '* 5 * * 1,3'],
  ['{ schedule: */5 * * * * }', '*/5 * * * *'],
  ['{ schedule: */5 1,2 * * *, source: till }', '*/5 1,2 * * *'],
  ['owner: @data-team', '@data-team'],
  ['role: {name}_reader', '{name}_reader'],
])('%j is told what to quote', (text, value) => {
  expect(read(text).problem.message).toContain(`quote it: "${value}"`);
});

test('where large files are allowed, one with millions of values is refused before it is parsed', () => {
  const large = (json: string) => parseYaml('f.json', Buffer.from(json), 16 * 2 ** 20);
  expect(large(`{"data":[${'1,'.repeat(7_500_000)}1]}`).problem).toMatchObject({ rule: 'file-limit', line: 1 });
  expect(large(`{"note":"${'x'.repeat(5 * 2 ** 20)}"}`).value.note).toHaveLength(5 * 2 ** 20);
});

test.each([
  ['```yaml\na: 1\nb: 2\n```\n', 1, 'Markdown'],
  ['a: 1\nb:\u00a02\nc: 3\n', 2, 'no-break space'],
])('text that was pasted as %j is told the cause', (text, line, cause) => {
  expect(read(text).problem).toMatchObject({ line, message: expect.stringContaining(cause) });
});
