import type { SqlDialect } from '#core';
import { storedName } from '../names.js';

export interface Token {
  /** `unclosed` is a string, a quoted name or a comment that runs to the end of the text. */
  readonly kind: 'word' | 'quoted' | 'string' | 'number' | 'symbol' | 'unclosed';
  /** A name as the warehouse stores it, a string without its quotes, or else the text. */
  readonly value: string;
  readonly offset: number;
  readonly end: number;
}

const SPACE = /\s+|--[^\r\n]*/y;
const WORD = /(?:[a-z_]|[^\0-\x7f\s])(?:[\w$]|[^\0-\x7f\s]){0,1000}/iy;
const NUMBER = /0[xob][\da-f_]+|(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:e[+-]?\d+)?/iy;
const STRING_START = /(?:[ebxn]|u&)?'/iy;
const DOLLAR_TAG = /\$(?:[a-z_\x80-\uffff][\w\x80-\uffff]{0,100})?\$/iy;
/** A string goes on in the next line's string, and keeps its way of escaping there. */
const CONTINUATION = /[ \t\f]*(?:--[^\r\n]*)?[\r\n](?:\s|--[^\r\n]*[\r\n]){0,1000}'/y;

function matchAt(pattern: RegExp, text: string, offset: number): string | undefined {
  pattern.lastIndex = offset;
  return pattern.exec(text)?.[0];
}

/** The offset after the closing quote, or -1. */
function quotedEnd(sql: string, start: number, quote: string, backslashEscapes: boolean): number {
  for (let at = start; at < sql.length; at++) {
    if (backslashEscapes && sql[at] === '\\') at++;
    else if (sql[at] !== quote) continue;
    else if (sql[at + 1] === quote) at++;
    else {
      const continuation = quote === "'" ? matchAt(CONTINUATION, sql, at + 1) : undefined;
      if (continuation === undefined) return at + 1;
      at += continuation.length;
    }
  }
  return -1;
}

function commentEnd(sql: string, start: number, nests: boolean): number {
  let depth = 1;
  for (let at = start + 2; at < sql.length; at++) {
    if (sql.startsWith('*/', at)) depth--;
    else if (nests && sql.startsWith('/*', at)) depth++;
    else continue;
    at++;
    if (depth === 0) return at + 1;
  }
  return -1;
}

function tokenAt(sql: string, offset: number, dialect: SqlDialect): Token {
  const token = (kind: Token['kind'], end: number, value = sql.slice(offset, end)): Token =>
    end < 0 ? { kind: 'unclosed', value: '', offset, end: sql.length } : { kind, value, offset, end };
  const extended = dialect.features.has('extendedStrings');

  const opening = matchAt(STRING_START, sql, offset);
  if (opening) {
    const end = quotedEnd(sql, offset + opening.length, "'", extended && /^e/i.test(opening));
    return token('string', end, sql.slice(offset + opening.length, end - 1).replaceAll("''", "'"));
  }
  const word = matchAt(WORD, sql, offset);
  if (word) return token('word', offset + word.length, storedName(word, false, dialect));
  if (sql[offset] === '"') {
    const end = quotedEnd(sql, offset + 1, '"', false);
    return token('quoted', end, storedName(sql.slice(offset + 1, end - 1).replaceAll('""', '"'), true, dialect));
  }
  const number = matchAt(NUMBER, sql, offset);
  if (number) return token('number', offset + number.length);
  const tag = extended ? matchAt(DOLLAR_TAG, sql, offset) : undefined;
  if (tag) {
    const closing = sql.indexOf(tag, offset + tag.length);
    return token('string', closing < 0 ? -1 : closing + tag.length, sql.slice(offset + tag.length, closing));
  }
  return token('symbol', offset + 1);
}

/** Splits SQL as the warehouse does, and drops spaces and comments. Each symbol is one character. */
export function* tokensOf(sql: string, dialect: SqlDialect): Generator<Token> {
  for (let offset = 0; offset < sql.length; ) {
    const space = matchAt(SPACE, sql, offset);
    if (space) offset += space.length;
    else if (sql.startsWith('/*', offset)) {
      const end = commentEnd(sql, offset, dialect.features.has('nestedComments'));
      if (end < 0) yield { kind: 'unclosed', value: '', offset, end: sql.length };
      offset = end < 0 ? sql.length : end;
    } else {
      const token = tokenAt(sql, offset, dialect);
      yield token;
      offset = token.end;
    }
  }
}

/** The text of a keyword or a symbol, which a string or a quoted name never equals. */
export function syntaxOf(token: Token | undefined): string {
  return token?.kind === 'word' || token?.kind === 'symbol' ? token.value : '';
}
