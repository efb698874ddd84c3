import { ExactNumber, type Scalar } from '../../syntax/yaml/value.js';

/** Code that stands where a value could: a name, or a call where there are arguments. */
class PythonExpression {
  constructor(
    readonly name: string,
    readonly call?: { readonly positional: readonly PythonValue[]; readonly keywords: PythonMap },
  ) {}
}

export type PythonValue = Scalar | null | PythonExpression | readonly PythonValue[] | PythonMap;
/** An `undefined` entry is left out. */
export interface PythonMap {
  readonly [key: string]: PythonValue | undefined;
}

/** `name` is placed as code, so it is never a user's text. */
export function pythonName(name: string): PythonValue {
  return new PythonExpression(name);
}

/** `name` is placed as code, so it is never a user's text. */
export function pythonCall(name: string, positional: readonly PythonValue[], keywords: PythonMap = {}): PythonValue {
  return new PythonExpression(name, { positional, keywords });
}

const KEYWORDS = new Set(
  `False None True and as assert async await break class continue def del elif else except finally for from global if
  import in is lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);

export function isPythonName(text: string): boolean {
  return /^[A-Za-z_]\w*$/.test(text) && !KEYWORDS.has(text);
}

const WIDTH = 116;
const INDENT = '    ';
/** Python refuses a longer integer in decimal. */
const MOST_DIGITS = 4300;
/** Categories that no Unicode version changes much, so that every Node writes the same bytes. */
const UNPRINTABLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{Z}\\]/gu;
const ESCAPES: Readonly<Record<string, string>> = { ' ': ' ', '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    return ESCAPES[character] ?? (code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`);
  });
}

function oneLineString(text: string): string {
  if (text.includes('"') && !text.includes("'")) return `'${escaped(text)}'`;
  return `"${escaped(text).replaceAll('"', '\\"')}"`;
}

/** Keeps the lines as they are, so that SQL can be read and copied. */
function manyLineString(text: string): string {
  const body = text.split('\n').map(escaped).join('\n');
  // An editor that trims lines must not change the value.
  return `"""\\\n${body.replace(/"(?=""|"?$)/g, '\\"').replaceAll(' \n', '\\x20\n')}"""`;
}

function numberLiteral(literal: string): string {
  if (!/\d/.test(literal)) return `float("${literal.replace('Infinity', 'inf').toLowerCase()}")`;
  if (literal.length <= MOST_DIGITS || !/^-?\d+$/.test(literal)) return literal;
  return literal.replace(/\d+/, (digits) => `0x${BigInt(digits).toString(16)}`);
}

type Item = readonly [prefix: string, value: PythonValue];

function entries(map: PythonMap): Item[] {
  return Object.entries(map).filter((entry): entry is [string, PythonValue] => entry[1] !== undefined);
}

function keywordItems(keywords: PythonMap): Item[] {
  const all = entries(keywords);
  const others = all.filter(([key]) => !isPythonName(key));
  const named = all.filter(([key]) => isPythonName(key)).map(([key, value]): Item => [`${key}=`, value]);
  return others.length === 0 ? named : [...named, ['**', Object.fromEntries(others)]];
}

function bracketed(open: string, items: readonly Item[], close: string, indent: string, taken: number): string {
  const inner = indent + INDENT;
  const texts = items.map(([prefix, value]) => prefix + layOut(value, inner, prefix.length));
  const line = open + texts.join(', ') + close;
  if (texts.length === 0 || (indent.length + taken + line.length <= WIDTH && !line.includes('\n'))) return line;
  return `${open}\n${texts.map((text) => `${inner}${text},\n`).join('')}${indent}${close}`;
}

function layOut(value: PythonValue, indent: string, taken: number): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'number') return numberLiteral(String(value));
  if (typeof value === 'string') return value.trim().includes('\n') ? manyLineString(value) : oneLineString(value);
  if (value instanceof ExactNumber) return numberLiteral(value.literal);
  const bare = (item: PythonValue): Item => ['', item];
  if (value instanceof PythonExpression) {
    if (!value.call) return value.name;
    const items = [...value.call.positional.map(bare), ...keywordItems(value.call.keywords)];
    return bracketed(`${value.name}(`, items, ')', indent, taken);
  }
  if (Array.isArray(value)) return bracketed('[', value.map(bare), ']', indent, taken);
  const items = entries(value as PythonMap).map(([key, item]): Item => [`${oneLineString(key)}: `, item]);
  return bracketed('{', items, '}', indent, taken);
}

/**
 * Python source for a value, on several lines where it is long. `depth` is the indentation level of its line, and
 * `taken` counts the characters between that indentation and the value.
 */
export function pythonLiteral(value: PythonValue, depth = 0, taken = 0): string {
  return layOut(value, INDENT.repeat(depth), taken);
}
