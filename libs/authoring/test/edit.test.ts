import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, parseDocument, stringify } from 'yaml';
import { fuzzing } from '#core/testing';
import { addToJson } from '../src/edit/json.js';
import { addToYaml } from '../src/edit/yaml.js';

const READER = { path: ['access', 'readers'], item: { product: 'x' } };
const addReader = (text: string) => addToYaml('port.yaml', text, READER);

describe('adding to YAML', () => {
  // «» marks what is added, ‹› what goes.
  const cases = {
    'a block list': 'access:\n  readers:\n    - a # why\n«    - product: x\n»\n  # the others\n  pii_readers: [b]\n',
    'a list that is not indented': 'access:\n    readers:\n    -   a\n«    - product: x\n»kind: table\n',
    'a list that ends in a map': 'access:\n  readers:\n    - product: a\n«    - product: x\n»    # - product: old\n',
    'a flow list': 'access:\n  readers: [ a,   "b"«, { product: x }» ]  # why\n',
    'a flow list over lines': 'access:\n  readers: [\n    a«,» # why\n«    { product: x }\n»  ]\n',
    'one with a final comma': 'access:\n  readers: [\n    a,\n«    { product: x },\n»  ]\n',
    'an empty list': 'access:\n  readers:‹ []› # none yet\n«    - product: x\n»kind: table\n',
    'an empty value': 'access:\n  readers: # none yet\n«    - product: x\n»  pii_readers: [b]\n',
    'a null': 'access:‹ ~›\n«  readers:\n    - product: x\n»kind: table\n',
    'a missing key': 'access:\n   pii_readers:\n      - b\n«   readers:\n     - product: x\n»\n# the end\n',
    'a missing map, after a block text':
      '---\ndescription: |\n  a\n\n  b\n«access:\n  readers:\n    - product: x\n»...\n',
    'no final line end': 'kind: table«\naccess:\n  readers:\n    - product: x\n»',
    'a flow map': '{ kind: table, access: {pii_readers: [b]«, readers: [ { product: x } ]»} }\n',
    'an empty flow map': 'access: {«readers: [ { product: x } ]»}\n',
    'an alias, which is spelled out': 'meta: { team: &t [a] }\naccess:\n  readers:‹ *t›\n«    - a\n    - product: x\n»',
    'a merged key': 'meta: &m { readers: [a] }\naccess:\n  <<: *m\n«  readers:\n    - a\n    - product: x\n»',
    'an anchor that nothing uses': 'access:\n  readers: &r\n    - a\n«    - product: x\n»',
  };
  test.each(Object.entries(cases))('%s', (_, marked) => {
    const [before, after] = [marked.replace(/«[^»]*»|[‹›]/g, ''), marked.replace(/‹[^›]*›|[«»]/g, '')];
    expect(addReader(before)).toBe(after);
    expect(addReader(after)).toBe(after);
    if (before.includes('\n')) expect(addReader(before.replaceAll('\n', '\r\n'))).toBe(after.replaceAll('\n', '\r\n'));
  });

  test('a list that the PII readers share is refused, since the reader would become one', () => {
    expect(() => addReader('access:\n  readers: &r [a]\n  pii_readers: *r\n')).toThrow(/anchor.*add it by hand/);
  });

  test('line ends that are a lone CR stay so', () => {
    expect(addReader('access:\r  readers:\r  - a\r')).toBe('access:\r  readers:\r  - a\r  - product: x\r');
  });

  test('a value of another kind is refused, not replaced', () => {
    expect(() => addReader('access:\n  readers: analysts\n')).toThrow(/another kind of value/);
  });

  test('in any style, only the list changes', () => {
    const content = fc.record(
      {
        description: fc.oneof(fc.string(), fc.constant('two\nlines\n')),
        access: fc.record(
          { readers: fc.option(fc.array(fc.string())), pii_readers: fc.array(fc.string()) },
          { requiredKeys: [] },
        ),
        kind: fc.constant('table'),
      },
      { requiredKeys: [] },
    );
    const style = fc.record({
      indent: fc.integer({ min: 2, max: 5 }),
      indentSeq: fc.boolean(),
      collectionStyle: fc.constantFrom('block' as const, 'flow' as const),
      lineWidth: fc.constantFrom(20, 200),
      nullStr: fc.constantFrom('~', 'null'),
    });
    fc.assert(
      fc.property(content, style, (value, options) => {
        // The library itself writes an empty list wrongly in some of these styles.
        fc.pre(parseDocument(stringify(value, options)).errors.length === 0);
        const before = parse(stringify(value, options));
        const readers = [...(before.access?.readers ?? []), READER.item];
        expect(parse(addReader(stringify(value, options)))).toEqual({
          ...before,
          access: { ...before.access, readers },
        });
      }),
      fuzzing(300),
    );
  });
});

describe('adding to JSON', () => {
  const cases = {
    'one line': '{ "plugins": ["a"«, "x"»] }',
    'an empty list': '{\n  "plugins": [«"x"»]\n}\n',
    comments: '// top\n{\n  "plugins": [\n    { "plugin": "a" }«,» // why\n    /* "b" */\n«    "x"\n»  ]\n}\n',
    'a missing key, with tabs and a final comma': '{\n\t"a":   1,\n«\t"plugins": [\n\t\t"x"\n\t],\n»}\n',
    'nothing but a comment': '// empty\n«{\n  "plugins": [\n    "x"\n  ]\n}\n»',
  };
  test.each(Object.entries(cases))('%s', (_, marked) => {
    const add = (text: string) => addToJson('nx.json', text, { path: ['plugins'], item: 'x' });
    const [before, after] = [marked.replace(/«[^»]*»/g, ''), marked.replace(/[«»]/g, '')];
    expect(add(before)).toBe(after);
    expect(add(after)).toBe(after);
    expect(add(before.replaceAll('\n', '\r\n'))).toBe(after.replaceAll('\n', '\r\n'));
  });
});
