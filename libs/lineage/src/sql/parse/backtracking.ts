import { syntaxOf, type Token } from './tokens.js';

/** How often the parser may read a nested part again, for each level of nesting. */
const TRIES = 4;
const MOST_STEPS = 100_000;

/** The words after which an expression nests without a bracket, up to the next comma. */
const NESTING_WORDS = new Set(['case', 'not', 'interval', 'prior', 'struct', 'array', 'map']);

/** Errs towards `true`. */
export function mayBacktrackLong(tokens: readonly Token[]): boolean {
  /** The depth at which the items of each open bracket start. */
  const levels: number[] = [];
  let [depth, steps] = [0, 0];
  return tokens.some((token, at) => {
    const [before, word] = [syntaxOf(tokens[at - 1]), syntaxOf(token)];
    const isChained = (word === '>' && before === '-') || (word === '.' && syntaxOf(tokens[at - 2]) === '.');
    if (word === '(' || word === '[' || word === '{') levels.push(++depth);
    else if (word === ')' || word === ']' || word === '}') depth = (levels.pop() ?? depth + 1) - 1;
    else if (word === ',') depth = levels.at(-1) ?? 0;
    else if (isChained || (NESTING_WORDS.has(word) && before !== 'is')) depth++;
    steps += TRIES ** depth;
    // A lambda nests across commas.
    return steps > MOST_STEPS || word === 'lambda';
  });
}
