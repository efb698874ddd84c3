import { type Node, type ParseError, parse, parseTree } from 'jsonc-parser';
import { isValueMap, type Value } from '#core';
import { type Addition, addTo, type Syntax, valueAt } from './addition.js';
import { appendInBrackets, indented, insertLines, lineStart, type Span, splice } from './splice.js';

const LENIENT = { allowTrailingComma: true };

const spanOf = ({ offset, length }: Node): Span => ({ start: offset, end: offset + length });

/** `extra` is a list or map of one member. */
function append(text: string, collection: Node, extra: Value): string {
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const [span, last, spread] = [spanOf(collection), collection.children?.at(-1), JSON.stringify(extra, null, step)];
  if (collection.type === 'object' && /^\{\s*\}$/.test(text.slice(span.start, span.end))) {
    const indent = /^[ \t]*/.exec(text.slice(lineStart(text, span.start)))?.[0] ?? '';
    return splice(text, span, indented(spread, indent).trimStart());
  }
  const ownLines = spread.slice(2, -2).replace(new RegExp(`^${step}`, 'gm'), '');
  return appendInBrackets(text, span, last && spanOf(last), { inline: ownLines.replace(/\n\s*/g, ' '), ownLines });
}

/** With comments and final commas, as Nx and VS Code read it. */
export function readJson(text: string): Value | undefined {
  const errors: ParseError[] = [];
  const value: Value = parse(text, errors, LENIENT);
  return errors.length === 0 && isValueMap(value) ? value : undefined;
}

const JSON_WITH_COMMENTS: Syntax = {
  read: readJson,
  add: (text, addition, wanted) => {
    let node = parseTree(text, [], LENIENT);
    for (const [depth, key] of addition.path.entries()) {
      if (node?.type !== 'object') return undefined;
      const value = valueAt(wanted, addition.path.slice(0, depth + 1)) ?? null;
      const member: Node | undefined = node.children?.findLast(({ children }) => children?.[0]?.value === key)
        ?.children?.[1];
      if (member === undefined) return append(text, node, { [key]: value });
      if (member.type === 'null') return splice(text, spanOf(member), JSON.stringify(value));
      node = member;
    }
    return node?.type === 'array' && 'item' in addition ? append(text, node, [addition.item]) : undefined;
  },
};

/** The text with an addition made in place: comments, layout and line ends stay. */
export function addToJson(file: string, text: string, addition: Addition): string {
  // An editor leaves a settings file empty, or with nothing but comments.
  const filled = parseTree(text) === undefined ? insertLines(text, text.length, '{}\n') : text;
  return addTo(JSON_WITH_COMMENTS, file, filled, addition);
}
