import { groupBy, type Repo, remembered, unique } from '#core';
import { literalCalls } from '../manifest/calls.js';
import { OUTSIDE } from '../manifest/graph.js';
import { codeOf, type DbtNode, nodeAt, nodesOf, ownerOf, parsedNodes } from './nodes.js';
import { referredNodes } from './targets.js';

/** A longer chain would not fit on the stack. */
const LONGEST_CHAIN = 200;

/** Whether a reader takes a node's columns from that node's SQL. Those of another product are not its to know. */
function isReadThrough(reader: DbtNode, node: DbtNode): boolean {
  const isNear = node.owner === reader.owner || node.owner === OUTSIDE || reader.owner === OUTSIDE;
  return isNear && node.table === undefined && node.key !== reader.key;
}

/** The nodes whose SQL must be read before this one's. They are known without rendering, so a cycle can be seen. */
export const parentsOf = remembered('dbt-parents', (repo, key): string[] => {
  const node = nodeAt(repo, key);
  if (!node) return [];
  const calls = [...literalCalls(codeOf(repo, node)), ...(parsedNodes(repo, node.owner).get(key)?.calls ?? [])];
  const parents = calls.filter((call) => call.function === 'ref').flatMap((call) => referredNodes(repo, node, call));
  return unique(parents.filter((parent) => isReadThrough(node, parent)).map((parent) => parent.key)).sort();
});

/** An owner's nodes that are in or after a cycle, or at the end of too long a chain. */
const unorderedOf = remembered('dbt-unordered-nodes', (repo: Repo, owner): string[] => {
  const own = nodesOf(repo, owner).map(({ key }) => key);
  const waiting = new Map(own.map((key) => [key, 0]));
  const edges: [string, string][] = [];
  for (const key of waiting.keys()) {
    const parents = parentsOf(repo, key);
    waiting.set(key, parents.length);
    for (const parent of parents) {
      edges.push([parent, key]);
      if (!waiting.has(parent)) waiting.set(parent, 0);
    }
  }
  const children = groupBy(edges, ([parent]) => parent);
  const depths = new Map([...waiting].filter(([, count]) => count === 0).map(([key]) => [key, 0]));
  for (const [key, depth] of depths) {
    for (const [, child] of depth < LONGEST_CHAIN ? (children.get(key) ?? []) : []) {
      waiting.set(child, (waiting.get(child) ?? 0) - 1);
      if (waiting.get(child) === 0) depths.set(child, depth + 1);
    }
  }
  return own.filter((key) => !depths.has(key));
});

export const isUnordered = remembered('dbt-is-unordered', (repo, key) => unorderedOf(repo, ownerOf(key)).includes(key));
