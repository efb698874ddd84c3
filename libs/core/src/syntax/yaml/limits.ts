import { EVENT_ID, type Event } from 'js-yaml';

export const MAX_YAML_BYTES = 4 * 2 ** 20;
const MAX_DEPTH = 64;
const MAX_EXPANDED_NODES = 1_000_000;

export interface Limit {
  readonly cause: string;
  readonly fix: string;
}

export const TOO_DEEP: Limit = { cause: `the file is nested deeper than ${MAX_DEPTH} levels`, fix: `flatten it` };
const TOO_WIDE: Limit = {
  cause: 'the aliases of the file expand to over 1,000,000 nodes',
  fix: 'use fewer, and none inside its own anchor',
};

// For the files that may be over MAX_YAML_BYTES. Parsing takes memory by the value, and these fit a 512 MB heap.
const MAX_VALUES = 1_000_000;
export const TOO_MANY_VALUES: Limit = {
  cause: 'the file holds over 1,000,000 values',
  fix: 'move bulk data out of it',
};

/** Estimated without parsing, from the marks that come before a value. */
export function hasTooManyValues(text: string): boolean {
  const mark = /[,[{]|[:-](?=\s)|":/g;
  let count = 0;
  while (count <= MAX_VALUES && mark.test(text)) count += 1;
  return count > MAX_VALUES;
}

interface Extent {
  nodes: number;
  depth: number;
}

const SCALAR: Extent = { nodes: 1, depth: 0 };

/** The limit that a document breaks once its aliases are expanded, found without expanding them. */
export function brokenLimit(text: string, events: readonly Event[]): Limit | undefined {
  const anchors = new Map<string, Extent>();
  const open: Extent[] = [];
  let aliased = false;
  const addToParent = (child: Extent): void => {
    const parent = open[open.length - 1];
    if (parent === undefined) return;
    parent.nodes += child.nodes;
    parent.depth = Math.max(parent.depth, child.depth + 1);
  };
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      const closed = open.pop();
      if (closed === undefined) continue;
      if (closed.depth > MAX_DEPTH) return TOO_DEEP;
      if (aliased && closed.nodes > MAX_EXPANDED_NODES) return TOO_WIDE;
      addToParent(closed);
    } else if (event.type === EVENT_ID.ALIAS) {
      const target = anchors.get(text.slice(event.anchorStart, event.anchorEnd)) ?? SCALAR;
      if (open.includes(target)) return TOO_WIDE;
      aliased = true;
      addToParent(target);
    } else {
      const extent = event.type === EVENT_ID.SCALAR ? SCALAR : { nodes: 1, depth: 1 };
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), extent);
      if (extent === SCALAR) addToParent(extent);
      else open.push(extent);
    }
  }
  return undefined;
}
