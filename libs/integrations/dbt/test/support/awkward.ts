import fc from 'fast-check';

/** Texts that mean something to YAML 1.1, Jinja, dbt or SQL. */
export const AWKWARD = [
  ...[
    'no',
    'On',
    'y',
    'null',
    '~',
    '1_000',
    '0x1F',
    '1e3',
    'e5',
    '1:30',
    '2024-01-01',
    '<<',
    '=',
    '- a',
    'a: b',
    'a #b',
  ],
  ...[
    '{{ x }}',
    '{% endraw %}',
    '{# note #}',
    '{{{',
    '}}',
    '{',
    '{{ ref("a") }}',
    "var('x')",
    ' doc ("a") ',
    'None',
    '[1]',
  ],
  ...[
    "it's",
    '"',
    '\\',
    '\\n',
    '%s',
    '$$',
    '--',
    ' ',
    'line\n',
    '\r\n',
    '\t',
    'Größe',
    '\u0085',
    '\u2028',
    '\u007f',
    '😀',
  ],
];

export const AWKWARD_TEXT = fc
  .array(fc.oneof({ arbitrary: fc.constantFrom(...AWKWARD), weight: 4 }, fc.string({ maxLength: 3 })), { maxLength: 4 })
  .map((pieces) => pieces.join(''));
