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

const SPACE = /\s*/y;
const LINE_COMMENT = /--[^\r\n]*/y;
const WORD = /(?:[a-z_]|[^\0-\x7f\s])(?:[\w$]|[^\0-\x7f\s]){0,1000}/iy;
const NUMBER = /0[xob][\da-f_]+|(?:\d[\d_]*(?:\.[\d_]*)?|\.\d[\d_]*)(?:e[+-]?\d+)?/iy;
const STRING_START = /(?:[ebxn]|u&)?'/iy;
const DOLLAR_TAG = /\$(?:[a-z_\x80-\uffff][\w\x80-\uffff]{0,100})?\$/iy;
/** A string goes on in the next line's string, and keeps its way of escaping there. */
const CONTINUATION = /[ \t\f]*(?:--[^\r\n]*)?[\r\n](?:\s|--[^\r\n]*[\r\n]){0,1000}'/y;

/** The offset after a match that starts at `offset`, or 0. */
function matchEnd(pattern: RegExp, text: string, offset: number): number {
  pattern.lastIndex = offset;
  return pattern.test(text) ? pattern.lastIndex : 0;
}

/** The offset after the closing quote, or -1. */
function quotedEnd(sql: string, start: number, quote: string, backslashEscapes: boolean): number {
  for (let at = start; at < sql.length; at++) {
    if (backslashEscapes && sql[at] === '\\') at++;
    else if (sql[at] !== quote) continue;
    else if (sql[at + 1] === quote) at++;
    else {
      const continuation = quote === "'" ? matchEnd(CONTINUATION, sql, at + 1) : 0;
      if (continuation === 0) return at + 1;
      at = continuation - 1;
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

/** Undoes the doubling of a quote. */
function between(sql: string, start: number, end: number, quote: string): string {
  return sql.slice(start, end - 1).replaceAll(quote + quote, quote);
}

/** Its `end` is -1 where it is never closed. */
function tokenAt(sql: string, offset: number, dialect: SqlDialect): Token {
  const first = sql.charAt(offset);
  if (first === ',' || first === '(' || first === ')') return { kind: 'symbol', value: first, offset, end: offset + 1 };
  const extended = dialect.features.has('extendedStrings');
  const inString = matchEnd(STRING_START, sql, offset);
  if (inString) {
    const end = quotedEnd(sql, inString, "'", extended && first.toLowerCase() === 'e');
    return { kind: 'string', value: between(sql, inString, end, "'"), offset, end };
  }
  const afterWord = matchEnd(WORD, sql, offset);
  if (afterWord) {
    return { kind: 'word', value: storedName(sql.slice(offset, afterWord), false, dialect), offset, end: afterWord };
  }
  if (first === '"') {
    const end = quotedEnd(sql, offset + 1, '"', false);
    return { kind: 'quoted', value: storedName(between(sql, offset + 1, end, '"'), true, dialect), offset, end };
  }
  const afterNumber = matchEnd(NUMBER, sql, offset);
  if (afterNumber) return { kind: 'number', value: sql.slice(offset, afterNumber), offset, end: afterNumber };
  const afterTag = extended ? matchEnd(DOLLAR_TAG, sql, offset) : 0;
  if (afterTag) {
    const closing = sql.indexOf(sql.slice(offset, afterTag), afterTag);
    const end = closing < 0 ? -1 : closing + afterTag - offset;
    return { kind: 'string', value: sql.slice(afterTag, closing), offset, end };
  }
  return { kind: 'symbol', value: first, offset, end: offset + 1 };
}

/** Splits SQL as the warehouse does, and drops spaces and comments. Each symbol is one character. */
export function tokensOf(sql: string, dialect: SqlDialect): Token[] {
  const tokens: Token[] = [];
  for (let offset = matchEnd(SPACE, sql, 0); offset < sql.length; ) {
    let end: number;
    if (sql.startsWith('/*', offset)) end = commentEnd(sql, offset, dialect.features.has('nestedComments'));
    else if (sql.startsWith('--', offset)) end = matchEnd(LINE_COMMENT, sql, offset);
    else {
      const token = tokenAt(sql, offset, dialect);
      end = token.end;
      if (end >= 0) tokens.push(token);
    }
    if (end < 0) return [...tokens, { kind: 'unclosed', value: '', offset, end: sql.length }];
    offset = matchEnd(SPACE, sql, end);
  }
  return tokens;
}

/** The text of a keyword or a symbol, which a string or a quoted name never equals. */
export function syntaxOf(token: Token | undefined): string {
  return token?.kind === 'word' || token?.kind === 'symbol' ? token.value : '';
}
