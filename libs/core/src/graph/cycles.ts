import { compareText } from '../syntax/collections.js';

/** What each node points at. Targets that are no node are ignored. */
export type Graph = ReadonlyMap<string, readonly string[]>;

interface Visit {
  readonly node: string;
  readonly order: number;
  lowest: number;
  nextEdge: number;
  onStack: boolean;
}

/** Tarjan's algorithm, with its own stack so that a chain of any length fits. */
function stronglyConnected(graph: Graph): string[][] {
  const visits = new Map<string, Visit>();
  const pending: Visit[] = [];
  const trail: Visit[] = [];
  const components: string[][] = [];
  const enter = (node: string): void => {
    const visit = { node, order: visits.size, lowest: visits.size, nextEdge: 0, onStack: true };
    visits.set(node, visit);
    pending.push(visit);
    trail.push(visit);
  };
  for (const start of graph.keys()) {
    if (!visits.has(start)) enter(start);
    for (let visit = trail.at(-1); visit; visit = trail.at(-1)) {
      const target = graph.get(visit.node)?.[visit.nextEdge++];
      if (target !== undefined) {
        const seen = visits.get(target);
        if (seen?.onStack) visit.lowest = Math.min(visit.lowest, seen.order);
        else if (!seen && graph.has(target)) enter(target);
        continue;
      }
      trail.pop();
      const parent = trail.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
      if (visit.lowest !== visit.order) continue;
      const members = pending.splice(pending.lastIndexOf(visit));
      for (const member of members) member.onStack = false;
      components.push(members.map(({ node }) => node));
    }
  }
  return components;
}

function shortestCircle(graph: Graph, start: string, members: ReadonlySet<string>): string[] | undefined {
  const reachedFrom = new Map<string, string | undefined>([[start, undefined]]);
  for (const node of reachedFrom.keys()) {
    for (const target of graph.get(node) ?? []) {
      if (target === start) {
        const circle = [start];
        for (let back: string | undefined = node; back !== undefined; back = reachedFrom.get(back)) circle.push(back);
        return circle.reverse();
      }
      if (members.has(target) && !reachedFrom.has(target)) reachedFrom.set(target, node);
    }
  }
  return undefined;
}

const LONGEST_SHOWN = 30;

/** For each set of nodes that reach each other: the first by name, and a circle through it, as `a -> b -> a`. */
export function findCycles(graph: Graph): { first: string; circle: string }[] {
  return stronglyConnected(graph).flatMap((members) => {
    const [first = ''] = members.sort(compareText);
    const circle = shortestCircle(graph, first, new Set(members));
    if (circle === undefined) return [];
    const shown = circle.length > LONGEST_SHOWN ? [...circle.slice(0, LONGEST_SHOWN - 2), '...', first] : circle;
    return [{ first, circle: shown.join(' -> ') }];
  });
}
