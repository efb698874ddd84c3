import { jinjaTags } from '#integrations';
import { type Span, splice } from '../edit/splice.js';

interface Argument extends Span {
  readonly keyword: string | undefined;
  /** Its value, where that is a plain text in quotes. */
  readonly literal: string | undefined;
  readonly code: string;
}

export interface Call extends Span {
  readonly name: string;
  readonly arguments: readonly Argument[];
}

export interface Replacement extends Span {
  readonly text: string;
}

const TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[()[\]{},]/gs;

function argumentAt(text: string, from: number, to: number): Argument[] {
  const written = text.slice(from, to).trim();
  if (written === '') return [];
  const start = text.indexOf(written, from);
  const [, keyword, code = written] = /^(\w+)\s*=(?!=)\s*(.*)$/s.exec(written) ?? [];
  return [{ start, end: start + written.length, keyword, code, literal: /^(['"])([^'"\\]*)\1$/.exec(code)?.[2] }];
}

function callAt(text: string, name: string, start: number, afterBracket: number): Call[] {
  const found: Argument[] = [];
  let [depth, from] = [0, afterBracket];
  TOKEN.lastIndex = afterBracket;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const { 0: mark, index } = token;
    if (depth === 0 && (mark === ',' || mark === ')')) {
      found.push(...argumentAt(text, from, index));
      from = index + 1;
      if (mark === ')') return [{ name, start, end: from, arguments: found }];
    } else if ('([{'.includes(mark)) depth += 1;
    else if (')]}'.includes(mark)) depth -= 1;
  }
  return [];
}

/** The calls of some functions in a template's Jinja. dbt also evaluates a value that is nothing but such a call. */
export function callsIn(text: string, functions: readonly string[]): Call[] {
  const opening = `(${functions.join('|')})\\s*\\(`;
  const isBareCall = new RegExp(`^\\s*${opening}.*\\)\\s*$`, 's').test(text);
  return (isBareCall ? [{ start: 0, text }] : jinjaTags(text)).flatMap((tag) =>
    [...tag.text.matchAll(new RegExp(`\\b${opening}`, 'g'))].flatMap(({ 0: match, 1: name = '', index }) =>
      callAt(text, name, tag.start + index, tag.start + index + match.length),
    ),
  );
}

/** The replacements are in the order of the text, and do not overlap. */
export function replaceSpans(text: string, replacements: readonly Replacement[]): string {
  return replacements.reduceRight((edited, replacement) => splice(edited, replacement, replacement.text), text);
}
