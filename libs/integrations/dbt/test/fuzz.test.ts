import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { ExactNumber } from '#core';
import { fuzzing, TestRepo } from '#core/testing';
import { literalCalls } from '../src/manifest/calls.js';
import { toYaml } from '../src/render/yaml.js';
import { AWKWARD_TEXT } from './support/awkward.js';
import { FILES, parsed, source, twoProducts } from './support/repo.js';

const PIECES = [
  '{{',
  '}}',
  '{%',
  '%}',
  '{#',
  '#}',
  '{% raw %}',
  '{% endraw %}',
  '--',
  '/*',
  '*/',
  "'",
  '"',
  '\\',
  '\n',
  '\r\n',
  '\r',
  'ref(',
  'ref(]',
  'ref ',
  "ref('m')",
  'v=',
  ')',
  ' ',
  'é',
];

const lineCount = (text: string) => text.replace(/(?:\r\n?|\n)$/, '').split(/\r\n?|\n/).length;

test('a call is found where it is written', () => {
  const texts = fc.array(fc.constantFrom(...PIECES), { maxLength: 40 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      for (const { at } of literalCalls(text)) expect(text.slice(at)).toMatch(/^ref/);
    }),
    fuzzing(),
  );
});

test.each(PIECES)('the search ends on a megabyte of %j', (piece) => {
  const bulk = piece.repeat(2 ** 20 / piece.length);
  for (const before of ['', '{{ ', '{{ ref(']) expect(literalCalls(`{{ ref('m') }}${before}${bulk})`)[0].at).toBe(3);
});

function places(value: unknown): [object, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [[value, key] as [object, string], ...places(item)]);
}

test('a damaged manifest gives problems at lines that exist', () => {
  const { repo, branch } = twoProducts();
  const hidden = source(repo, 'side', 't', 'sa_loans_private');
  parsed(repo, FILES.model, "\n{{ ref('ca_branch__list') }}\n{{ source('side', 't') }}", [branch.id, hidden]);
  const clean = repo.read(FILES.manifest);
  const odd = fc.constantFrom(
    '__proto__',
    'constructor',
    '',
    '..',
    '\0',
    branch.id,
    hidden,
    branch.dir,
    branch.model,
    `${branch.dir}/../../x`,
  );
  const values = fc.array(fc.tuple(fc.nat(), fc.oneof(odd, fc.jsonValue({ maxDepth: 2 }), fc.constant(undefined))), {
    minLength: 1,
    maxLength: 3,
  });
  const withValues = values.map((edits) => {
    const manifest = JSON.parse(clean);
    const all = places(manifest);
    for (const [index, value] of edits) {
      const [parent, key] = all[index % all.length];
      parent[key] = value;
    }
    return Buffer.from(JSON.stringify(manifest));
  });
  const withBytes = fc
    .tuple(fc.nat(clean.length), fc.nat(20), fc.uint8Array({ maxLength: 4 }))
    .map(([at, cut, bytes]) =>
      Buffer.concat([Buffer.from(clean.slice(0, at)), bytes, Buffer.from(clean.slice(at + cut))]),
    );
  fc.assert(
    fc.property(fc.oneof({ arbitrary: withValues, weight: 3 }, withBytes), (manifest) => {
      const damaged = new TestRepo(repo.files).write(FILES.manifest, manifest);
      for (const { rule, file, line } of damaged.problems()) {
        expect(rule).toMatch(/^(dbt|sql)-/);
        expect(line).toBeLessThanOrEqual(lineCount(damaged.read(file)));
      }
    }),
    fuzzing(300),
  );
}, 0);

test('written YAML reads back the same, as 1.1 and as 1.2', () => {
  const key = AWKWARD_TEXT.filter((text) => text !== '__proto__');
  const { map } = fc.letrec((tie) => ({
    scalar: fc.oneof(
      AWKWARD_TEXT,
      fc.double().filter((n) => !Object.is(n, -0)),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
    ),
    value: fc.oneof({ maxDepth: 3 }, tie('scalar'), fc.array(tie('value'), { maxLength: 3 }), tie('map')),
    map: fc.dictionary(key, tie('value'), { maxKeys: 3 }),
  }));
  fc.assert(
    fc.property(map, (document) => {
      for (const version of ['1.1', '1.2'] as const) expect(parse(toYaml(document), { version })).toEqual(document);
    }),
    fuzzing(500),
  );
}, 0);

test('long keys and exact numbers are written as YAML 1.1 needs them', () => {
  const key = 'k'.repeat(2000);
  expect(parse(toYaml({ list: [{ [key]: { a: 1 } }] }), { version: '1.1' })).toEqual({ list: [{ [key]: { a: 1 } }] });
  expect(toYaml({ a: new ExactNumber('1e3', '1e3'), b: new ExactNumber('0x1F', '31') })).toBe('a: 1.0e+3\nb: 31\n');
});
