import { posix } from 'node:path';
import { DpbError, groupBy, quoted, unique } from '#core';
import { literalCalls } from '../reshape/calls.js';
import {
  type DbtNode,
  handOver,
  type Layout,
  NO_PRODUCT,
  nameOf,
  ownerOf,
  type Part,
  partsOf,
} from '../reshape/layout.js';
import { nodeReads, ProductGraph, settleReads } from '../reshape/product-graph.js';
import { callersOf } from '../reshape/reads.js';
import type { Importing } from './importing.js';
import type { ProductRequest } from './requests.js';
import { type NodeGraph, nodeGraphOf, select } from './selectors.js';

/** Holds the parts that are bound for some product. No product can have this name. */
const UNDECIDED = '?';

const isOpen = (node: DbtNode): boolean => ownerOf(node) === UNDECIDED;

/** Each node after its parents. */
function inBuildOrder({ nodes, parentsOf }: NodeGraph): DbtNode[] {
  const [seen, ordered] = [new Set<DbtNode>(), [] as DbtNode[]];
  const visit = (node: DbtNode): void => {
    if (seen.has(node)) return;
    seen.add(node);
    for (const parent of parentsOf(node)) visit(parent);
    ordered.push(node);
  };
  for (const node of nodes) visit(node);
  return ordered;
}

/** The nearest products in one direction, looking through the nodes that have none yet. */
function productsBeyond(node: DbtNode, next: (node: DbtNode) => readonly DbtNode[]): string[] {
  const reached = new Set(next(node));
  for (const other of reached) if (isOpen(other)) for (const further of next(other)) reached.add(further);
  return unique([...reached].filter((other) => !isOpen(other)).map(ownerOf));
}

/** Gives each remaining node to a product that uses it, or else to one that it reads, so that no circle arises. */
function placeUnselected(nodeGraph: NodeGraph, fallback: string): void {
  const graph = new ProductGraph();
  const place = (node: DbtNode, owner: string): void => {
    handOver(node, owner);
    for (const read of productsBeyond(node, nodeGraph.parentsOf)) graph.add(owner, read, node.name);
    for (const reader of productsBeyond(node, nodeGraph.childrenOf)) graph.add(reader, owner, node.name);
  };
  const ordered = inBuildOrder(nodeGraph);
  for (const node of ordered) if (!isOpen(node)) place(node, ownerOf(node));
  const placeWithUsers = (): void => {
    for (const node of ordered.toReversed().filter(isOpen)) {
      const users = productsBeyond(node, nodeGraph.childrenOf);
      if (users[0] !== undefined) place(node, graph.firstOf(users) ?? users[0]);
    }
  };
  placeWithUsers();
  for (const end of ordered.toReversed()) {
    if (!isOpen(end)) continue;
    const read = productsBeyond(end, nodeGraph.parentsOf);
    place(end, graph.lastOf(read) ?? read[0] ?? fallback);
    placeWithUsers();
  }
}

/** A source goes with the first product that reads it, where its tests then run. Any other part goes with its neighbours. */
function placeOtherParts(layout: Layout, fallback: string): void {
  const parts = [...layout.nodes.values()].flatMap(partsOf).filter(({ owner }) => owner !== NO_PRODUCT);
  const [byFile, byFolder] = [groupBy(parts, ({ path }) => path), groupBy(parts, ({ path }) => posix.dirname(path))];
  const nearest = ({ path }: Part): string =>
    (byFile.get(path) ?? byFolder.get(posix.dirname(path)))?.[0]?.owner ?? fallback;
  const calls = callersOf(layout).flatMap(({ node, part, templates }) =>
    (node ? templates : [])
      .flatMap(literalCalls)
      .flatMap((call) => (call.function === 'source' ? [{ source: call.names[0], owner: part.owner }] : [])),
  );
  const bySource = groupBy(calls, ({ source }) => source);
  for (const entry of layout.entries) {
    if (entry.owner === UNDECIDED && entry.section === 'sources')
      entry.owner = bySource.get(nameOf(entry))?.[0]?.owner ?? UNDECIDED;
  }
  for (const part of [...layout.code, ...layout.entries]) if (part.owner === UNDECIDED) part.owner = nearest(part);
}

/** Gives every part that belongs in a product the name of one as its owner, and tells which product reads which. */
export function split(
  { layout, resolved }: Importing,
  requests: readonly ProductRequest[],
  staysOutside: (part: Part) => boolean,
): ProductGraph {
  for (const part of [...layout.code, ...layout.entries]) if (!staysOutside(part)) part.owner = UNDECIDED;
  const reads = nodeReads(layout, resolved).flatMap(({ caller: { node }, target }) =>
    node && isOpen(target) && resolved.isEnabled(node) === resolved.isEnabled(target)
      ? [{ child: node, parent: target }]
      : [],
  );
  const nodeGraph = nodeGraphOf([...layout.nodes.values()].filter(isOpen), reads);
  for (const { name, selector } of requests) {
    for (const node of selector === undefined ? [] : select(nodeGraph, resolved, selector))
      if (isOpen(node)) handOver(node, name);
  }
  const rest = requests.find(({ selector }) => selector === undefined);
  for (const node of nodeGraph.nodes) if (rest && isOpen(node) && node.kind === 'model') handOver(node, rest.name);
  const fallback = (rest ?? requests[0])?.name ?? NO_PRODUCT;
  placeUnselected(nodeGraph, fallback);
  const empty = requests.find(({ name }) => !nodeGraph.nodes.some((node) => ownerOf(node) === name));
  if (empty)
    throw new DpbError(
      `no model is left for the product ${quoted(empty.name)}; the first match wins, so name it earlier, or leave it out`,
    );
  placeOtherParts(layout, fallback);
  return settleReads(
    layout,
    resolved,
    'give these models to one product, or the shared ones to a product of their own',
    () => false,
  );
}
