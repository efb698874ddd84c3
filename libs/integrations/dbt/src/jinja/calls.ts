import { memoize } from '#core';
import { jinjaTags, type Tag } from './tags.js';

/** `start` and `end` are offsets in the whole text, here and in a call. */
interface Argument {
  readonly start: number;
  readonly end: number;
  readonly keyword: string | undefined;
  /** Its value, where that is a plain text in quotes. */
  readonly literal: string | undefined;
  readonly code: string;
}

export interface JinjaCall {
  readonly start: number;
  readonly end: number;
  readonly name: string;
  readonly arguments: readonly Argument[];
  readonly inSqlComment: boolean;
}

/** Without a limit, each of many brackets that never close would be followed to the end of the text. */
const DEEPEST = 32;
const TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[()[\]{},]/gs;

function argumentAt(text: string, from: number, to: number): Argument[] {
  const written = text.slice(from, to).trim();
  if (written === '') return [];
  const start = text.indexOf(written, from);
  const [, keyword, code = written] = /^(\w+)\s*=(?!=)\s*(.*)$/s.exec(written) ?? [];
  return [{ start, end: start + written.length, keyword, code, literal: /^(['"])([^'"\\]*)\1$/.exec(code)?.[2] }];
}

function argumentsFrom(text: string, afterBracket: number): Pick<JinjaCall, 'arguments' | 'end'> | undefined {
  const found: Argument[] = [];
  let [depth, from] = [0, afterBracket];
  TOKEN.lastIndex = afterBracket;
  for (let token = TOKEN.exec(text); token && depth >= 0 && depth <= DEEPEST; token = TOKEN.exec(text)) {
    const { 0: mark, index } = token;
    if (depth === 0 && (mark === ',' || mark === ')')) {
      found.push(...argumentAt(text, from, index));
      from = index + 1;
      if (mark === ')') return { arguments: found, end: from };
    } else if ('([{'.includes(mark)) depth += 1;
    else if (')]}'.includes(mark)) depth -= 1;
  }
  return undefined;
}

const patternsFor = memoize((functions: string) => ({
  bareCall: new RegExp(`^\\s*(${functions})\\s*\\(.*\\)\\s*$`, 's'),
  opening: new RegExp(`\\b(${functions})\\s*\\(`, 'g'),
}));

/** The calls of some functions in a template's Jinja. dbt also evaluates a value that is nothing but such a call. */
export function jinjaCalls(text: string, functions: readonly string[]): JinjaCall[] {
  const { bareCall, opening } = patternsFor(functions.join('|'));
  if (text.search(opening) < 0) return [];
  const tags: Tag[] = bareCall.test(text) ? [{ start: 0, text, inSqlComment: false }] : jinjaTags(text);
  const calls: JinjaCall[] = [];
  for (const { start: tagStart, text: code, inSqlComment } of tags) {
    for (let found = opening.exec(code); found; found = opening.exec(code)) {
      const start = tagStart + found.index;
      const rest = argumentsFrom(text, start + found[0].length);
      if (rest) calls.push({ name: found[1] ?? '', start, inSqlComment, arguments: rest.arguments, end: rest.end });
    }
  }
  return calls;
}

/** The argument with which `ref()` asks for one version of a model. */
export function versionArgument(call: JinjaCall): Argument | undefined {
  return call.arguments.find(({ keyword }) => keyword === 'v' || keyword === 'version');
}
