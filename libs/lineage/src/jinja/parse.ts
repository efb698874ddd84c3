import { parseCondition, parseExpression, parseFilter, parsePrimary, parseTuple } from './parse-expression.js';
import { type Body, type Expression, type Filter, type Macro, type Statement, Unrenderable } from './syntax.js';
import { Tokens } from './tokens.js';

export const LONGEST_TEXT = 1_000_000;

/** Ends the current tag, and reads up to and including the name in one of the tags given. */
function bodyUntil(tokens: Tokens, ...ends: string[]): [Body, string] {
  tokens.take(':');
  tokens.expectKind('close');
  const body = tokens.nested(() => parseBody(tokens, ends));
  tokens.expectKind('block');
  return [body, tokens.next().text];
}

function parseTarget(tokens: Tokens): Expression {
  const of = parsePrimary(tokens);
  return tokens.take('.') ? { kind: 'attribute', of, name: tokens.expectKind('name') } : of;
}

function parseParameters(tokens: Tokens): Macro['parameters'] {
  if (!tokens.take('(')) return [];
  return tokens.until(')', () => ({
    name: tokens.expectKind('name'),
    fallback: tokens.take('=') ? parseExpression(tokens) : undefined,
  }));
}

function parseIf(tokens: Tokens, at: number): Statement {
  const test = parseTuple(tokens, parseCondition);
  const [yes, end] = bodyUntil(tokens, 'elif', 'else', 'endif');
  if (end === 'elif') return { kind: 'if', test, yes, no: [tokens.nested(() => parseIf(tokens, at), 1)], at };
  return { kind: 'if', test, yes, no: end === 'else' ? bodyUntil(tokens, 'endif')[0] : [], at };
}

function parseFor(tokens: Tokens, at: number): Statement {
  const target = parseTuple(tokens, parsePrimary);
  tokens.expect('in');
  const items = parseTuple(tokens, parseCondition);
  const test = tokens.take('if') ? parseExpression(tokens) : undefined;
  const [body, end] = bodyUntil(tokens, 'else', 'endfor');
  return {
    kind: 'for',
    target,
    items,
    test,
    body,
    otherwise: end === 'else' ? bodyUntil(tokens, 'endfor')[0] : [],
    at,
  };
}

function parseFilters(tokens: Tokens): Filter[] {
  const filters: Filter[] = [];
  while (tokens.take('|')) filters.push(parseFilter(tokens));
  return filters;
}

function parseSet(tokens: Tokens, at: number): Statement {
  const target = parseTuple(tokens, parseTarget);
  if (tokens.take('=')) return { kind: 'set', target, value: parseTuple(tokens), at };
  return { kind: 'capture', target, filters: parseFilters(tokens), body: bodyUntil(tokens, 'endset')[0], at };
}

function parseWith(tokens: Tokens, at: number): Statement {
  const values: [Expression, Expression][] = [];
  while (tokens.peek().kind !== 'close') {
    if (values.length > 0) tokens.expect(',');
    const target = parsePrimary(tokens);
    tokens.expect('=');
    values.push([target, parseExpression(tokens)]);
  }
  return { kind: 'with', values, body: bodyUntil(tokens, 'endwith')[0], at };
}

function macroUntil(tokens: Tokens, name: string, parameters: Macro['parameters'], end: string): Macro {
  const start = tokens.peek();
  const [body] = bodyUntil(tokens, end);
  return {
    name,
    parameters,
    body,
    takesMore: tokens.since(start).some(({ text }) => text === 'varargs' || text === 'kwargs'),
  };
}

function parseCall(tokens: Tokens, at: number): Statement {
  const parameters = parseParameters(tokens);
  const call = parseExpression(tokens);
  if (call.kind !== 'call') tokens.fail();
  return { kind: 'call', call, caller: macroUntil(tokens, 'caller', parameters, 'endcall'), at };
}

function parseMacro(tokens: Tokens, at: number, tag: string): Statement {
  const name = (tag === 'test' ? 'test_' : '') + tokens.expectKind('name');
  const parameters = parseParameters(tokens);
  return { kind: 'macro', macro: macroUntil(tokens, name, parameters, `end${tag}`), at };
}

const TAGS = new Map<string, (tokens: Tokens, at: number, tag: string) => Statement>(
  Object.entries({
    if: parseIf,
    for: parseFor,
    set: parseSet,
    with: parseWith,
    call: parseCall,
    macro: parseMacro,
    test: parseMacro,
    do: (tokens, at) => ({ kind: 'do', value: parseTuple(tokens), at }),
    break: (_tokens, at) => ({ kind: 'break', at }),
    continue: (_tokens, at) => ({ kind: 'continue', at }),
    filter: (tokens, at) => {
      const filters = [parseFilter(tokens), ...parseFilters(tokens)];
      return { kind: 'capture', target: undefined, filters, body: bodyUntil(tokens, 'endfilter')[0], at };
    },
    snapshot: (tokens, at) => {
      const name = tokens.expectKind('name');
      return { kind: 'snapshot', name, body: bodyUntil(tokens, 'endsnapshot')[0], at };
    },
  } satisfies Record<string, (tokens: Tokens, at: number, tag: string) => Statement>),
);

function parseStatement(tokens: Tokens): Statement {
  const { kind, text, at } = tokens.next();
  if (kind === 'text') return { kind, text, at };
  let statement: Statement;
  if (kind === 'print') statement = { kind, value: parseTuple(tokens), at };
  else statement = (TAGS.get(tokens.peek().text) ?? tokens.fail())(tokens, at, tokens.next().text);
  tokens.expectKind('close');
  return statement;
}

function parseBody(tokens: Tokens, ends: readonly string[]): Body {
  const body: Statement[] = [];
  const isOver = ({ kind } = tokens.peek()): boolean =>
    kind === 'end' || (kind === 'block' && ends.includes(tokens.peek(1).text));
  while (!isOver()) body.push(parseStatement(tokens));
  return body;
}

/** Jinja reads every line end as `\n`, and drops the last one. Offsets count in this text. */
export function templateText(written: string): string {
  return written.replace(/\r\n?/g, '\n').replace(/\n$/, '');
}

/** Throws `Unrenderable`. */
export function parseTemplate(text: string): Body {
  if (text.length > LONGEST_TEXT) throw new Unrenderable('it is longer than a million characters');
  return parseBody(new Tokens(text), []);
}
