import type { SqlDialect } from '#core';
import { Unreadable } from '../unreadable.js';
import { syntaxOf, type Token } from './tokens.js';

/** One line of ASCII for the parser, and the token that starts at each of its offsets. */
export interface Respelled {
  readonly text: string;
  readonly tokens: readonly (Token | undefined)[];
}

const SYMBOLS = new Set('()[]{},;.:+-*/<>=~!@#%^&|?');
const JOIN_WORDS = new Set(['join', 'inner', 'left', 'right', 'full', 'semi', 'anti']);
const OFFSET_FUNCTIONS = new Set(['lag', 'lead', 'first_value', 'last_value', 'nth_value', 'first', 'last']);
const FRAME_ENDS = new Set(['preceding', 'following', 'row']);
/** What a frame can exclude, by its first word, with the number of its words. */
const EXCLUSIONS = new Map(Object.entries({ current: 2, no: 2, group: 1, ties: 1 }));
const NESTED_TYPES = new Set(['array', 'map', 'row', 'struct']);

/** The parser never sees the inside of a string or a quoted name, so it cannot end one elsewhere than the warehouse. */
function plainSpelling({ kind, value, offset }: Token): string {
  if (kind === 'word') return /^\w+$/.test(value) ? value : 'x';
  if (kind === 'quoted') return '"x"';
  if (kind === 'string') return "'x'";
  if (kind === 'number') return '1';
  if (kind === 'unclosed') throw new Unreadable('a quote or a comment is never closed', offset);
  if (!SYMBOLS.has(value)) throw new Unreadable(`the SQL holds the character ${JSON.stringify(value)}`, offset);
  return value;
}

/** Whether a word is a qualifier, a qualified name or an alias. The parser need not see it, and more items are then alike. */
function isOnlyName(before: string, after: string): boolean {
  if (before === '.') return after !== '(';
  return before === 'as' ? after === ',' : after === '.' && (before === ',' || before === '(' || before === 'select');
}

function bracketLength(tokens: readonly Token[], start: number): number {
  let depth = 0;
  let at = start;
  do {
    const syntax = syntaxOf(tokens[at++]);
    if (syntax === '(') depth++;
    if (syntax === ')') depth--;
  } while (depth > 0 && at < tokens.length);
  return at - start;
}

/**
 * For syntax that the parser refuses or misreads: a text with the same lineage, and how many tokens it replaces.
 * `call` is the word before the innermost open bracket.
 */
function substitute(
  tokens: readonly Token[],
  at: number,
  call: string,
  { features }: SqlDialect,
): [string, number] | undefined {
  const next = tokens[at + 1];
  const before = syntaxOf(tokens[at - 1]);
  const word = syntaxOf(tokens[at]);
  const after = syntaxOf(next);
  if (tokens[at]?.kind === 'word' && isOnlyName(before, after)) return ['x', 1];
  if (before === '.') return undefined;
  if (word === 'u' && after === '&' && tokens[at + 2]?.kind === 'quoted') {
    throw new Unreadable('a name is written with Unicode escapes', tokens[at]?.offset);
  }
  if (word === '#' && next?.kind === 'number') throw new Unreadable('a column is named by its position', next.offset);
  if ((word === 'ignore' || word === 'respect') && after === 'nulls' && OFFSET_FUNCTIONS.has(call)) return ['', 2];
  const excluded = word === 'exclude' && FRAME_ENDS.has(before) ? EXCLUSIONS.get(after) : undefined;
  if (excluded) return ['', 1 + excluded];
  if (word === 'top') return ['x', 1];
  if (word === 'glob' && next?.kind === 'string') return ['like', 1];
  if (word === 'isnull' && before !== 'as' && after !== '(') return ['is null', 1];
  if (word === 'variadic' || (word === 'symmetric' && before === 'between')) return ['', 1];
  if (word === '*' && after === '*') return ['*', 2];
  if (word === 'interval' && before !== ':' && before !== 'as' && after !== '(') {
    return next?.kind === 'string' || next?.kind === 'number' ? undefined : ['"x"', 1];
  }
  const isCastTo = before === 'as' && (call === 'cast' || call === 'try_cast');
  if (isCastTo && NESTED_TYPES.has(word) && after === '(') return ['text', 1 + bracketLength(tokens, at + 1)];
  if (!features.has('extraJoins')) return undefined;
  if (word === 'positional' && after === 'join') return ['cross', 1];
  return word === 'asof' && JOIN_WORDS.has(after) ? ['', 1] : undefined;
}

export function respell(tokens: readonly Token[], dialect: SqlDialect): Respelled {
  const byOffset: Token[] = [];
  let text = '';
  let skipped = 0;
  const calls: string[] = [];
  tokens.forEach((token, at) => {
    if (skipped-- > 0) return;
    const previous = tokens[at - 1];
    if (syntaxOf(token) === '(') calls.push(syntaxOf(previous));
    if (syntaxOf(token) === ')') calls.pop();
    const continuesOperator = token.kind === 'symbol' && previous?.kind === 'symbol' && previous.end === token.offset;
    if (!continuesOperator) text += ' ';
    const other = substitute(tokens, at, calls.at(-1) ?? '', dialect);
    byOffset[text.length] = token;
    text += other ? other[0] : plainSpelling(token);
    skipped = other ? other[1] - 1 : 0;
  });
  return { text, tokens: byOffset };
}
