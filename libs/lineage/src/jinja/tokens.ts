import { Unrenderable } from './syntax.js';

export interface Token {
  readonly kind: 'text' | 'print' | 'block' | 'close' | 'name' | 'string' | 'number' | 'operator' | 'end';
  readonly text: string;
  readonly at: number;
}

const OPENING = /\{([{%#])([-+]?)/g;
const RAW = /\s*raw\s*(?:-%\}\s*|%\})/y;
const END_RAW = /\{%([-+]?)\s*endraw\s*(?:-%\}\s*|\+?%\})/g;
const END_COMMENT = /-#\}\s*|#\}/g;
const CLOSING = { '{': /-\}\}\s*|\}\}/y, '%': /-%\}\s*|\+?%\}/y };
const SPACE = /\s*/y;
const WORDS = [
  ['name', /[\p{L}_][\p{L}\p{N}_]*/uy],
  ['string', /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ['number', /(?<!\.)\d+(?:_\d+)*(?:\.\d+(?:_\d+)*)?(?:e[-+]?\d+)?|\d+/iy],
  ['operator', /\/\/|\*\*|[=!<>]=|[-+*/%~[\](){}<>=.:|,]/y],
] as const;

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function wordAt(text: string, at: number): Token {
  for (const [kind, pattern] of WORDS) {
    const found = matchAt(pattern, text, at);
    if (found) return { kind, text: found[0], at };
  }
  throw new Unrenderable('its Jinja has a tag that does not end', at);
}

/** Adds the tokens inside one tag, and gives the offset after it. */
function readTag(text: string, from: number, closing: RegExp, tokens: Token[]): number {
  let depth = 0;
  for (let at = from; ; ) {
    at += matchAt(SPACE, text, at)?.[0].length ?? 0;
    const close = depth === 0 ? matchAt(closing, text, at) : null;
    if (close) {
      tokens.push({ kind: 'close', text: close[0], at });
      return at + close[0].length;
    }
    const token = wordAt(text, at);
    if (token.kind === 'operator' && '([{'.includes(token.text)) depth += 1;
    if (token.kind === 'operator' && ')]}'.includes(token.text)) depth -= 1;
    tokens.push(token);
    at += token.text.length;
  }
}

function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  const addText = (at: number, end: number, sign: string | undefined): void => {
    const written = sign === '-' ? text.slice(at, end).trimEnd() : text.slice(at, end);
    if (written !== '') tokens.push({ kind: 'text', text: written, at });
  };
  let at = 0;
  for (let tag = matchAt(OPENING, text, at); tag; tag = matchAt(OPENING, text, at)) {
    const [opening, kind, sign] = tag;
    addText(at, tag.index, sign);
    at = tag.index + opening.length;
    const raw = kind === '%' ? matchAt(RAW, text, at) : null;
    if (raw || kind === '#') {
      const end = matchAt(raw ? END_RAW : END_COMMENT, text, at);
      if (!end) throw new Unrenderable('its Jinja has a comment or raw block that does not end', tag.index);
      if (raw) addText(at + raw[0].length, end.index, end[1]);
      at = end.index + end[0].length;
    } else {
      tokens.push({ kind: kind === '{' ? 'print' : 'block', text: opening, at: tag.index });
      at = readTag(text, at, kind === '{' ? CLOSING['{'] : CLOSING['%'], tokens);
    }
  }
  addText(at, text.length, undefined);
  return tokens;
}

const DEEPEST = 400;

/** A template's tokens, and the parser's place among them. */
export class Tokens {
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  #index = 0;
  #depth = 0;

  constructor(text: string) {
    this.#tokens = tokenize(text);
    this.#end = { kind: 'end', text: '', at: text.length };
  }

  peek(ahead = 0): Token {
    return this.#tokens[this.#index + ahead] ?? this.#end;
  }

  next(): Token {
    const token = this.peek();
    this.#index += 1;
    return token;
  }

  since(start: Token): Token[] {
    return this.#tokens.slice(this.#tokens.lastIndexOf(start, this.#index), this.#index);
  }

  /** Whether a name or an operator comes next. */
  is(word: string, ahead = 0): boolean {
    const { kind, text } = this.peek(ahead);
    return text === word && (kind === 'name' || kind === 'operator');
  }

  take(word: string): boolean {
    const found = this.is(word);
    if (found) this.#index += 1;
    return found;
  }

  expect(word: string): void {
    if (!this.take(word)) this.fail();
  }

  expectKind(kind: Token['kind']): string {
    return this.peek().kind === kind ? this.next().text : this.fail();
  }

  fail(): never {
    const { text, at } = this.peek();
    throw new Unrenderable(`its Jinja is not understood at ${text.trim().slice(0, 30) || 'the end'}`, at);
  }

  /** `cost` is roughly how much of the stack a level takes. */
  nested<T>(parse: () => T, cost = 5): T {
    this.#depth += cost;
    if (this.#depth > DEEPEST) throw new Unrenderable('its Jinja is nested too deeply', this.peek().at);
    const result = parse();
    this.#depth -= cost;
    return result;
  }

  /** Items between commas, up to and including a closing bracket. */
  until<T>(bracket: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.take(bracket)) {
      items.push(item());
      if (!this.is(bracket)) this.expect(',');
    }
    return items;
  }
}
