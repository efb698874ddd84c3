import { syntaxOf, type Token } from './tokens.js';

/** How often the parser may read a nested part again, for each level of nesting. */
const TRIES = 4;
const MOST_STEPS = 100_000;

/** The words after which an expression nests without a bracket, up to the next comma. */
const NESTING_WORDS = new Set(['case', 'not', 'interval', 'prior', 'struct', 'array', 'map']);

function nestsWithoutBracket(word: string, tokens: readonly Token[], at: number): boolean {
  if (word === '>') return syntaxOf(tokens[at - 1]) === '-';
  if (word === '.') return syntaxOf(tokens[at - 2]) === '.';
  return NESTING_WORDS.has(word) && syntaxOf(tokens[at - 1]) !== 'is';
}

/** Errs towards `true`. */
export function mayBacktrackLong(tokens: readonly Token[]): boolean {
  /** The depth at which the items of each open bracket start. */
  const levels: number[] = [];
  let depth = 0;
  let steps = 0;
  return tokens.some((token, at) => {
    const word = syntaxOf(token);
    if (word === '(' || word === '[' || word === '{') levels.push(++depth);
    else if (word === ')' || word === ']' || word === '}') depth = (levels.pop() ?? depth + 1) - 1;
    else if (word === ',') depth = levels.at(-1) ?? 0;
    else if (nestsWithoutBracket(word, tokens, at)) depth++;
    steps += TRIES ** depth;
    // A lambda nests across commas.
    return steps > MOST_STEPS || word === 'lambda';
  });
}
