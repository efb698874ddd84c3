import { EVENT_ID, type Event, getScalarValue, SCALAR_STYLE } from 'js-yaml';

/** Where a node is written, and where its keys or items are. */
export interface OutlineNode {
  readonly start: number;
  /** Just past a scalar. A list or mapping is marked by its start alone. */
  readonly end: number;
  /** Where its anchor is, which for a block is the line of the key above it. */
  readonly anchor: number | undefined;
  readonly members: Map<string | number, Member>;
  readonly isList: boolean;
  /** Set for a scalar. */
  readonly text?: string;
}

export interface Member {
  /** Where the key or item is. */
  readonly start: number;
  /** Just past the key, or the item's first token. */
  readonly keyEnd: number;
  readonly value: OutlineNode;
  readonly viaAlias: boolean;
}

interface OpenNode {
  readonly node: OutlineNode;
  readonly merged: OutlineNode[];
  key: (Member & { readonly merges: boolean }) | undefined;
}

const NO_MEMBERS: OutlineNode['members'] = new Map();

function attach(parent: OpenNode, member: Member, isMergeKey: boolean): void {
  const { node, key } = parent;
  if (node.isList) node.members.set(node.members.size, member);
  else if (key === undefined) parent.key = { ...member, merges: isMergeKey };
  else {
    parent.key = undefined;
    if (!key.merges) node.members.set(key.value.text ?? '', { ...member, start: key.start, keyEnd: key.keyEnd });
    else if (member.value.isList) parent.merged.push(...[...member.value.members.values()].map(({ value }) => value));
    else parent.merged.push(member.value);
  }
}

function applyMerges({ node, merged }: OpenNode): void {
  for (const source of merged) {
    for (const [key, member] of source.members) if (!node.members.has(key)) node.members.set(key, member);
  }
}

/** An empty scalar has no offset of its own. In a list it is at the next `-`, which is not in a comment. */
function startOfEmptyItem(text: string, from: number): number {
  const dash = /^[ \t]*-(?=\s|$)/gm;
  dash.lastIndex = from;
  const match = dash.exec(text);
  return match ? match.index + match[0].length - 1 : from;
}

/** The outline of the first document. */
export function outlineOf(text: string, events: readonly Event[]): OutlineNode | undefined {
  const anchors = new Map<string, OutlineNode>();
  const open: OpenNode[] = [];
  let reached = 0;
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    const parent = open.at(-1);
    if (event.type === EVENT_ID.POP) {
      if (parent) applyMerges(parent);
      if (open.length <= 1) return parent?.node;
      open.pop();
      continue;
    }
    const name = event.anchorStart < 0 ? undefined : text.slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      const value = anchors.get(name ?? '');
      if (parent && value)
        attach(parent, { start: event.anchorStart - 1, keyEnd: event.anchorEnd, value, viaAlias: true }, false);
      reached = event.anchorEnd;
      continue;
    }
    const anchor = name === undefined ? undefined : event.anchorStart - 1;
    let node: OutlineNode;
    if (event.type === EVENT_ID.SCALAR) {
      const isEmpty = event.valueStart < 0;
      const isFirstItem = parent?.node.members.size === 0;
      const emptyStart = isEmpty && parent?.node.isList && !isFirstItem ? startOfEmptyItem(text, reached) : reached;
      const start = isEmpty ? emptyStart : event.valueStart;
      const isQuoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED;
      const end = isEmpty ? start : event.valueEnd + Number(isQuoted);
      node = { start, end, anchor, members: NO_MEMBERS, isList: false, text: getScalarValue(text, event) };
      reached = isEmpty ? start + 1 : event.valueEnd;
    } else {
      node = {
        start: event.start,
        end: event.start,
        anchor,
        members: new Map(),
        isList: event.type === EVENT_ID.SEQUENCE,
      };
      reached = event.start;
      open.push({ node, merged: [], key: undefined });
    }
    if (name !== undefined) anchors.set(name, node);
    const isMergeKey = node.text === '<<' && event.style === SCALAR_STYLE.PLAIN;
    if (parent)
      attach(parent, { start: anchor ?? node.start, keyEnd: node.end, value: node, viaAlias: false }, isMergeKey);
  }
  return undefined;
}
