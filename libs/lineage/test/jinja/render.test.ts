import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing } from '#core/testing';
import { Unrenderable } from '../../src/index.js';
import { renderings, TEMPLATES } from './support.js';

const shown = (template: string) =>
  renderings(template).map((one) => (typeof one === 'string' ? one : `unknown: ${one.message}`));

test.each([
  ["{% set l = [] %}{% for x in 'ab' %}{% do l.append(x ~ loop.index) %}{% endfor %}{{ l | join(',') }}", 'a1,b2'],
  ["{% set d = {'a': 1} %}{% do d.update({'b': 2.0}) %}{{ d }}", "{'a': 1, 'b': 2.0}"],
  ['{% set x = 1 %}{% for _ in [0] %}{% set x = 2 %}{% endfor %}{{ x }}', '1'],
  ['a \r\n{%- raw %} {{ b }}{% endraw -%} \n c\n', 'a {{ b }}c'],
])('%j', (template, text) => expect(shown(template)).toEqual([text]));

test.each([
  ['{% if unset %}a{% else %}b{% endif %}', ['b', 'a']],
  ['{% if unset %}a{% endif %}{% if not unset %}b{% endif %}', ['b', 'a']],
  ["{% if unset == 'x' %}{{ unset }}{% endif %}{% if unset == 'y' %}y{% endif %}", ['', 'x', 'y']],
  ["select {{ unset ~ '_id' }}", ['unknown: select ?_id']],
  ['{% for x in unset %}a{% endfor %}', ['unknown: it depends on a setting']],
])('an uncertain value in %j', (template, texts) => expect(shown(template)).toEqual(texts));

test.each(['constructor', '__proto__', 'toString', '__class__'])(
  'the member %s of the host is out of reach',
  (name) => {
    expect(shown(`{{ ''.${name} }}{{ [].${name} }}{{ {}['${name}'] }}{{ range.${name} }}{{ ${name} }}`)).toEqual(['']);
  },
);

const PIECES = [
  '{{',
  '}}',
  '{%',
  '%}',
  '{#',
  "'",
  '(',
  ')',
  '[',
  '-',
  ' * 99999',
  ' ** 99',
  '|',
  'unset',
  'names',
  'pairs',
  '.append(names)',
  'wrap',
  '\0',
  '\uf000',
];

test('a damaged template gives text or a reason', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom('', ...PIECES)), { maxLength: 3 });
  fc.assert(
    fc.property(TEMPLATES, edits, fc.boolean(), (whole, changes, isUncertain) => {
      const template = changes.reduce(
        (text, [at, length, piece]) =>
          text.slice(0, at % text.length) + piece + text.slice((at % text.length) + length),
        isUncertain ? whole.replace(/\b(nothing|True|2|'a_b')\b/g, 'unset') : whole,
      );
      for (const one of renderings(template)) expect(typeof one === 'string' || one instanceof Unrenderable).toBe(true);
    }),
    fuzzing(500),
  );
}, 0);
