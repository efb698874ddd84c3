import {
  isAlias,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Pair,
  type ParsedNode,
  parseDocument,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml';
import { parseYaml, type Value } from '#core';
import { blockYaml, flowYaml } from '../yaml-text.js';
import { type Addition, addTo, type Syntax, valueAt } from './addition.js';
import { appendInBrackets, indented, insertLines, lineStart, type Span, splice } from './splice.js';

type ParsedPair = Pair<ParsedNode, ParsedNode | null>;
type Member = ParsedNode | ParsedPair;
type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;

const spanOf = ({ range: [start, end] }: ParsedNode): Span => ({ start, end });
const isEmpty = (node: ParsedNode): boolean => node.range[0] === node.range[1];
const indentAt = (text: string, offset: number): string => ' '.repeat(offset - lineStart(text, offset));

/** Where the last value ends. A block's own range goes on over the comments below it. */
function contentEnd(member: Member): number {
  if (isPair(member)) return contentEnd(member.value && !isEmpty(member.value) ? member.value : member.key);
  const last = (isMap(member) || isSeq(member)) && !member.flow ? member.items.at(-1) : undefined;
  return last ? contentEnd(last) : member.range[1];
}

/** `extra` is a list or map of one member. */
function append(text: string, collection: Collection, extra: Value): string {
  const last: Member | undefined = collection.items.at(-1);
  const start = last && (isPair(last) ? last.key : last).range[0];
  if (!collection.flow) {
    const indent = indentAt(text, isMap(collection) && start !== undefined ? start : collection.range[0]);
    return insertLines(text, contentEnd(collection), indented(blockYaml(extra), indent));
  }
  const member = flowYaml(extra).slice(1, -1).trim();
  const lastSpan = last && start !== undefined ? { start, end: contentEnd(last) } : undefined;
  return appendInBrackets(text, spanOf(collection), lastSpan, { inline: member, ownLines: member });
}

function replaceValue(text: string, map: YAMLMap.Parsed, key: ParsedNode, old: ParsedNode, value: Value): string {
  const { start, end } = spanOf(old);
  if (map.flow) return splice(text, { start, end }, `${text[start - 1] === ':' ? ' ' : ''}${flowYaml(value)}`);
  const lines = indented(blockYaml(value), `${indentAt(text, key.range[0])}  `);
  if (isEmpty(old)) return insertLines(text, key.range[1], lines);
  const from = text.slice(0, start).replace(/ +$/, '').length;
  return splice(insertLines(text, end, lines), { start: from, end }, '');
}

/** Whether a value has no layout of its own to keep. An alias is spelled out, so that what it shares stays as it is. */
function isPlaceholder(text: string, node: ParsedNode): boolean {
  if (isAlias(node)) return true;
  return (isScalar(node) && node.value === null) || (!node.anchor && text.slice(node.range[0], node.range[1]) === '[]');
}

const YAML: Syntax = {
  read: (text) => {
    const read = parseYaml('', Buffer.from(text));
    return 'problem' in read ? undefined : read.value;
  },
  add: (text, addition, wanted) => {
    let node: ParsedNode | null = parseDocument(text).contents;
    for (const [depth, key] of addition.path.entries()) {
      if (!isMap(node)) return undefined;
      const value = valueAt(wanted, addition.path.slice(0, depth + 1)) ?? null;
      const pair: ParsedPair | undefined = node.items.find((item) => isScalar(item.key) && item.key.value === key);
      if (pair === undefined) return append(text, node, { [key]: value });
      if (pair.value && isPlaceholder(text, pair.value)) return replaceValue(text, node, pair.key, pair.value, value);
      node = pair.value;
    }
    return isSeq(node) && 'item' in addition ? append(text, node, [addition.item]) : undefined;
  },
};

/** The text with an addition made in place: comments, layout and line ends stay. */
export function addToYaml(file: string, text: string, addition: Addition): string {
  return addTo(YAML, file, text, addition);
}
