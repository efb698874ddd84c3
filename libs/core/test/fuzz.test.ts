import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generationBlockers, pipelineFiles, validateRepo } from '#core';
import { fuzzing, LIBRARY as L, libraryRepo } from '#core/testing';

const ROOT_WITH_ALL_KEYS = `schema_version: 1
products_dir: data-products
output_dir: generated
severity: error
container: { a: 1 }
dbt: { manifest: m.json }
conventions:
  kinds:
    aggregate: { prefix: agg }
  domains: [lending, planning]
  names:
    role: "dp_{kind.prefix}_{name}"
`;

const BASE = libraryRepo().write(L.root, ROOT_WITH_ALL_KEYS);
const YAML_FILES = Object.keys(BASE.files).filter((file) => file.endsWith('.yaml'));

const VALUES = [
  '',
  'null',
  '[]',
  '{}',
  '[[]]',
  '[null]',
  '[{}]',
  '1.10',
  '0',
  '-1',
  'yes',
  'true',
  '""',
  '"\\0"',
  '&a x',
  '*a',
  '&a [b]',
  '{ rule: sql }',
  '{ product: 1 }',
  '!!set { a }',
  '|',
  '__proto__',
  'constructor',
  'dbt',
  'docker',
  '..',
  '1e999',
  '{ <<: 1 }',
];
const FRAGMENTS = [...'\n\r\t :-[]{}"\'#&*!|>?,%@\0\uFEFF\u2028é', '\n---\n', '\n- ', '<<: ', '\n  ', ...VALUES];

const position = fc.nat();
const edit = fc.oneof(
  fc.tuple(position, fc.nat(6), fc.constantFrom(...FRAGMENTS)).map(([at, cut, inserted]) => (text: string) => {
    const offset = at % (text.length + 1);
    return text.slice(0, offset) + inserted + text.slice(offset + cut);
  }),
  fc.tuple(position, fc.constantFrom(...VALUES)).map(([at, value]) => (text: string) => {
    const lines = text.split('\n');
    return lines.with(at % lines.length, lines[at % lines.length].replace(/(?<=: |- |:$).*/, ` ${value}`)).join('\n');
  }),
  position.map(
    (at) => (text: string) =>
      text
        .split('\n')
        .filter((_, index, lines) => index !== at % lines.length)
        .join('\n'),
  ),
);

function expectOrderlyVerdict(repo: typeof BASE) {
  const opened = repo.open();
  for (const { file, line, column, message } of validateRepo(opened)) {
    const lines =
      file in repo.files
        ? repo
            .read(file)
            .replace(/\r?\n$/, '')
            .split(/\r\n?|\n/)
        : [''];
    expect(line >= 1 && line <= lines.length && column >= 1, `${file}:${line}`).toBe(true);
    expect(message).not.toMatch(/undefined|\[object |TypeError|Cannot read/);
  }
  if (generationBlockers(opened).length === 0) expect(pipelineFiles(opened)).toHaveLength(opened.folders.length);
}

test('damaged files give problems on lines that exist, and whatever passes can be generated', () => {
  fc.assert(
    fc.property(fc.constantFrom(...YAML_FILES), fc.array(edit, { minLength: 1, maxLength: 3 }), (file, edits) => {
      const text = edits.reduce((edited, apply) => apply(edited), BASE.read(file));
      expectOrderlyVerdict(libraryRepo().write(L.root, ROOT_WITH_ALL_KEYS).write(file, text));
    }),
    fuzzing(),
  );
});

test('any naming template gives a verdict', () => {
  const part = fc.constantFrom(
    '{',
    '}',
    '{name}',
    '{kind.prefix}',
    '{kind.name}',
    '{table}',
    '{constructor}',
    '{}',
    '_',
    '$&',
    '"',
    'é',
    ' ',
    '\n',
    '/',
  );
  const name = fc.constantFrom('dataproduct', 'output_port', 'private_port', 'published_schema', 'role', 'dbt_model');
  fc.assert(
    fc.property(name, fc.array(part, { maxLength: 6 }), (template, parts) => {
      expectOrderlyVerdict(
        libraryRepo().append(L.root, `conventions: { names: { ${template}: ${JSON.stringify(parts.join(''))} } }\n`),
      );
    }),
    fuzzing(300),
  );
});
