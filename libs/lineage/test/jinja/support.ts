import fc from 'fast-check';
import { captured, everyRun, parseTemplate, Scope, templateText, Uncertain, Unrenderable } from '../../src/index.js';

/** The text of each run, with `?` for what is uncertain, or the reason why there is none. `unset` is uncertain. */
export function renderings(template: string) {
  const texts: (string | Unrenderable)[] = [];
  const globals = (name: string) => (name === 'unset' ? new Uncertain('unset', 'a setting') : undefined);
  everyRun(64, (run) => {
    try {
      const text = captured(Scope.over(run, globals, true), parseTemplate(templateText(template)));
      texts.push(
        run.markIn(text)
          ? new Unrenderable(
              run
                .splitAtMarks(text)
                .map((part, index) => (index % 2 ? '?' : part))
                .join(''),
            )
          : text,
      );
    } catch (error) {
      if (!(error instanceof Unrenderable)) throw error;
      texts.push(error);
    }
  });
  return texts;
}

/** Fills the holes of a pattern, such as `<text>`, from the patterns of that kind. The first ones have no hole. */
const GRAMMAR = {
  int: [
    '0',
    '1',
    '2',
    '-3',
    'n',
    '<int> + <int>',
    '<int> * <int>',
    '(<int> - <int>)',
    '<int> // 2',
    '(<int>) % 3',
    '<list> | length',
    '(<text>) | length',
    "'12' | int",
    'range(<int>) | sum',
    "(<text>).find('a')",
    '(<int>) | abs',
  ],
  text: [
    "'a_b'",
    '" Ab,c "',
    "''",
    "'it\\'s'",
    's',
    '<text> ~ <any>',
    '(<text> + <text>)',
    '(<text>) | lower',
    '(<text>) | upper | trim',
    '(<text>) | title',
    '(<text>) | capitalize',
    '(<text>) | replace(<text>, <text>)',
    '(<text>).strip()',
    "(<text>).rstrip('b ')",
    '(<text>)[<int>:]',
    '(<text>)[::-1]',
    '(<text>)[:<int>]',
    "<list> | join(', ')",
    "'-'.join(<list>)",
    '(<text> if <bool> else <text>)',
    "'%s_%s' % (<text>, <int>)",
    "'{}.{}'.format(<text>, <any>)",
    'nothing | default(<text>)',
    '(<text>) | default(<text>, true)',
    '<dict>.get(<text>, <text>)',
    '(<any>) | string',
    'wrap(<text>)',
    'wrap(after=<text>, what=<any>)',
    '(<text>) | indent(2)',
    '(<text> or <text>)',
    '(<text>) * 2',
  ],
  list: [
    "['b', 'a', 'B']",
    '[]',
    "('x', 'y')",
    'names',
    '[<text>, <text>]',
    '(<list> | list + <list> | list)',
    "(<text>).split('_')",
    '(<text>).split()',
    '(<list> | sort)',
    '(<list> | unique | list)',
    '(<list> | reverse | list)',
    "(<list> | map('upper') | list)",
    '(<list> | select | list)',
    "(<list> | reject('equalto', <text>) | list)",
    "(<list> | select('in', <list>) | list)",
    '<list>[<int>:]',
    '(<dict>.keys() | list)',
    "([<dict>, <dict>] | selectattr('a', 'defined') | map(attribute='a') | list)",
  ],
  dict: ["{'a': 'x', 'b': 'y'}", '{}', 'pairs', 'dict()', '{<text>: <text>}', 'dict(a=<text>)'],
  bool: [
    'true',
    'False',
    'none',
    'nothing',
    '<any> == <any>',
    '<int> < <int>',
    '<int> >= <int> > 0',
    '<text> in <list>',
    '<text> not in <text>',
    '<text> in <dict>',
    'not (<any>)',
    '(<bool> and <bool>)',
    '(<bool> or <bool>)',
    '(<any>) is string',
    '(<any>) is not none',
    '(<any>) is mapping',
    '(<any>) is iterable',
    '(<any>) is number',
    'x is defined',
    '(<text>).startswith(<text>)',
    '(<int>) is even',
  ],
  any: [
    'x',
    '1.5',
    'none',
    'true',
    '(<int>)',
    '(<text>)',
    '<list>',
    '<dict>',
    '(<bool>)',
    '(<int> / 2)',
    '(<list> | first)',
    '<dict>.a',
  ],
  body: [
    'a ',
    ' \n b',
    '{# c #}',
    '{%- raw %} {{ r }} {% endraw -%} ',
    '{{ <any> }}',
    ' {{- <text> -}} ',
    '<body><body>',
    '<body>{{ <any> }}<body>',
    '{% if <bool> %}<body>{% elif <any> -%} <body> {%- else %}<body>{% endif %}',
    "{% for x in <list> %}<body>{{ x }}{{ ',' if not loop.last }}{% else %}<body>{% endfor %}",
    '{% for x in <list> if <bool> %}{{ loop.index }}/{{ loop.length }}<body>{% endfor %}',
    '{% for x, s in <dict>.items() %}{{ x }}={{ s }}<body>{% endfor %}',
    '{% for n in range(3) %}{% if <bool> %}{% break %}{% endif %}<body>{% endfor %}',
    '{% set x = <any> %}<body>{{ x }}',
    '{% set s %}<body>{% endset %}{{ s }}',
    '{% set n = <int> %}<body>{{ n }}',
    '{% do names.append(<text>) %}<body>',
    '{% do pairs.update(<dict>) %}{{ pairs }}',
    '{% set box.total = box.total + <int> %}{{ box.total }}',
    '{% with s = <text> %}<body>{% endwith %}{{ s }}',
    '{% filter upper %}<body>{% endfilter %}',
    '{% call framed() %}<body>{% endcall %}',
  ],
};

const START = `{% set n, s, names, pairs, box = 4, 'b_A', ['a'], {'a': 'q'}, namespace(total=0) -%}
{% macro wrap(what, after='!') %}({{ what }}){{ after }}{% endmacro -%}
{% macro framed() %}[{{ caller() }}]{% endmacro -%}
`;

function filled(kind: string, depth: number, pick: (count: number) => number): string {
  const patterns = depth === 0 ? GRAMMAR[kind].slice(0, 4) : GRAMMAR[kind];
  return patterns[pick(patterns.length)].replace(/<(\w+)>/g, (_hole, inner) => filled(inner, depth - 1, pick));
}

/** Templates of the kind that dbt projects hold, most of which Jinja can render. */
export const TEMPLATES = fc.noBias(fc.infiniteStream(fc.nat())).map((numbers) => {
  const pick = (count: number) => numbers.next().value % count;
  return START + filled('body', 4, pick) + filled('body', 4, pick);
});
