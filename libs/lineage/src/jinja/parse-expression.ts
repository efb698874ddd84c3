import type { Arguments, Comparison, Expression, Filter } from './syntax.js';
import type { Tokens } from './tokens.js';

const CONSTANTS = new Map([
  ['true', true],
  ['True', true],
  ['false', false],
  ['False', false],
  ['none', null],
  ['None', null],
]);
const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', a: '\x07', '\n': '' }));
const COMPARISONS = ['==', '!=', '<', '<=', '>', '>=', 'in'];
/** From the loosest to the tightest. */
const ARITHMETIC = [['+', '-'], ['~'], ['*', '/', '//', '%'], ['**']];
const NONE: Expression = { kind: 'literal', value: null };
const NO_ARGUMENTS: Arguments = { positional: [], named: [] };

function unquoted(literal: string): string {
  return literal.slice(1, -1).replace(/\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|[0-7]{1,3}|.)/gs, (written, code: string) => {
    if (/^[0-7]/.test(code)) return String.fromCharCode(Number.parseInt(code, 8));
    if (code.length > 1) return String.fromCharCode(Number.parseInt(code.slice(1), 16));
    return ESCAPES.get(code) ?? (`\\'"`.includes(code) ? code : written);
  });
}

export function parsePrimary(tokens: Tokens): Expression {
  const { kind } = tokens.peek();
  if (kind === 'name') {
    const name = tokens.next().text;
    const value = CONSTANTS.get(name);
    return value === undefined ? { kind, name } : { kind: 'literal', value };
  }
  if (kind === 'number') {
    const digits = tokens.next().text.replaceAll('_', '');
    return { kind: 'literal', value: /^\d{1,100}$/.test(digits) ? BigInt(digits) : Number(digits) };
  }
  if (kind === 'string') {
    let value = '';
    while (tokens.peek().kind === 'string') value += unquoted(tokens.next().text);
    return { kind: 'literal', value };
  }
  if (tokens.take('[')) return { kind: 'list', items: tokens.until(']', () => parseExpression(tokens)) };
  if (tokens.take('{')) {
    const entry = (): Record<'key' | 'value', Expression> => {
      const key = parseExpression(tokens);
      tokens.expect(':');
      return { key, value: parseExpression(tokens) };
    };
    return { kind: 'dict', entries: tokens.until('}', entry) };
  }
  tokens.expect('(');
  const inner: Expression = tokens.is(')') ? { kind: 'tuple', items: [] } : parseTuple(tokens);
  tokens.expect(')');
  return inner;
}

function parseArguments(tokens: Tokens): Arguments {
  const positional: Arguments['positional'][number][] = [];
  const named: Arguments['named'][number][] = [];
  tokens.until(')', () => {
    if (tokens.take('**')) return named.push({ name: undefined, value: parseExpression(tokens) });
    if (!tokens.is('=', 1)) return positional.push({ spread: tokens.take('*'), value: parseExpression(tokens) });
    const name = tokens.expectKind('name');
    tokens.next();
    return named.push({ name, value: parseExpression(tokens) });
  });
  return { positional, named };
}

function parseSubscript(tokens: Tokens, of: Expression): Expression {
  const bound = (): Expression => (tokens.is(':') || tokens.is(']') ? NONE : parseExpression(tokens));
  const key = bound();
  const bounds = [key];
  while (bounds.length < 3 && tokens.take(':')) bounds.push(bound());
  tokens.expect(']');
  return bounds.length === 1 ? { kind: 'item', of, key } : { kind: 'slice', of, bounds };
}

function parsePostfix(tokens: Tokens): Expression {
  const { at } = tokens.peek();
  for (let of = parsePrimary(tokens); ; ) {
    if (tokens.take('(')) of = { kind: 'call', callee: of, args: parseArguments(tokens), at };
    else if (tokens.take('[')) of = parseSubscript(tokens, of);
    else if (!tokens.take('.')) return of;
    else if (tokens.peek().kind === 'number') of = { kind: 'item', of, key: parsePrimary(tokens) };
    else of = { kind: 'attribute', of, name: tokens.expectKind('name') };
  }
}

export function parseFilter(tokens: Tokens): Filter {
  return { name: tokens.expectKind('name'), args: tokens.take('(') ? parseArguments(tokens) : NO_ARGUMENTS };
}

function parseTest(tokens: Tokens, of: Expression): Expression {
  const isNegated = tokens.take('not');
  let { name, args } = parseFilter(tokens);
  const startsValue = ['name', 'string', 'number'].includes(tokens.peek().kind) || tokens.is('[') || tokens.is('{');
  if (args === NO_ARGUMENTS && startsValue && !['else', 'or', 'and'].some((word) => tokens.is(word))) {
    args = { positional: [{ value: parsePostfix(tokens), spread: false }], named: [] };
  }
  const test: Expression = { kind: 'test', of, name, args };
  return isNegated ? { kind: 'not', of: test } : test;
}

function parseSigned(tokens: Tokens): Expression {
  if (!tokens.is('-') && !tokens.is('+')) return parsePostfix(tokens);
  const left: Expression = { kind: 'literal', value: tokens.next().text === '-' ? -1n : 1n };
  return { kind: 'binary', operator: '*', left, right: tokens.nested(() => parseSigned(tokens)) };
}

function parseFiltered(tokens: Tokens): Expression {
  for (let of = parseSigned(tokens); ; ) {
    if (tokens.take('|')) of = { kind: 'filter', of, ...parseFilter(tokens) };
    else if (tokens.take('is')) of = parseTest(tokens, of);
    else return of;
  }
}

function parseArithmetic(tokens: Tokens, level = 0): Expression {
  const operators = ARITHMETIC[level];
  if (operators === undefined) return parseFiltered(tokens);
  let left = parseArithmetic(tokens, level + 1);
  while (tokens.peek().kind === 'operator' && operators.includes(tokens.peek().text)) {
    left = { kind: 'binary', operator: tokens.next().text, left, right: parseArithmetic(tokens, level + 1) };
  }
  return left;
}

function parseNot(tokens: Tokens): Expression {
  if (tokens.take('not')) return { kind: 'not', of: tokens.nested(() => parseNot(tokens)) };
  const first = parseArithmetic(tokens);
  const rest: Comparison[] = [];
  for (;;) {
    const prefix = tokens.is('in', 1) && tokens.take('not') ? 'not ' : '';
    if (!COMPARISONS.some((operator) => tokens.is(operator))) break;
    rest.push({ operator: prefix + tokens.next().text, operand: parseArithmetic(tokens) });
  }
  return rest.length === 0 ? first : { kind: 'compare', first, rest };
}

/** An expression that stops before `if`. */
export function parseCondition(tokens: Tokens, kind: 'or' | 'and' = 'or'): Expression {
  const operand = (): Expression => (kind === 'or' ? parseCondition(tokens, 'and') : parseNot(tokens));
  let left = operand();
  while (tokens.take(kind)) left = { kind, left, right: operand() };
  return left;
}

export function parseExpression(tokens: Tokens): Expression {
  return tokens.nested(() => {
    let yes = parseCondition(tokens);
    while (tokens.take('if')) {
      const test = parseCondition(tokens);
      yes = { kind: 'if', test, yes, no: tokens.take('else') ? parseExpression(tokens) : undefined };
    }
    return yes;
  });
}

/** One item, or several between commas. */
export function parseTuple(tokens: Tokens, item: (tokens: Tokens) => Expression = parseExpression): Expression {
  const first = tokens.nested(() => item(tokens));
  if (!tokens.is(',')) return first;
  const items = [first];
  while (tokens.take(',') && !tokens.is(')') && tokens.peek().kind !== 'close') items.push(item(tokens));
  return { kind: 'tuple', items };
}
