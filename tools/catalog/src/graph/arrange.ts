import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

export type Box = Point & Size;

export interface Arrangement extends Size {
  box(id: string): Box;
  /** The straight stretches on which an edge passes the boxes that lie in its way. */
  waypoints(from: string, to: string): Point[];
}

export function moved<T extends Point>(point: T, by: Point): T {
  return { ...point, x: point.x + by.x, y: point.y + by.y };
}

/** Puts boxes in ranks from left to right. An id that only `pairs` name is a point, which takes no room at the sides. */
export function arrange(
  sizes: ReadonlyMap<string, Size>,
  pairs: readonly (readonly [string, string])[],
  spacing: { readonly ranksep: number; readonly nodesep: number; readonly edgesep: number },
): Arrangement {
  // Dagre keeps nodes in plain objects, where a name such as `constructor` would not be safe.
  const keys = new Map([...new Set([...sizes.keys(), ...pairs.flat()])].map((id, index) => [id, `n${index}`]));
  const key = (id: string): string => keys.get(id) ?? '';
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ rankdir: 'LR', ...spacing });
  for (const id of keys.keys()) graph.setNode(key(id), { width: 0, height: 0, ...sizes.get(id) });
  for (const [from, to] of pairs) graph.setEdge(key(from), key(to), {});
  if (sizes.size > 0) layout(graph);

  const placed = (id: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(key(id));
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  const boxes = [...sizes.keys()].map(placed);
  const shift = { x: -Math.min(...boxes.map(({ x }) => x)), y: 0 };
  return {
    width: Math.max(...boxes.map(({ x, width }) => x + width)) + shift.x,
    height: graph.graph().height ?? 0,
    box: (id) => moved(placed(id), shift),
    // Between its two ends, an edge's points lie in turn in the gap between two ranks and within a rank.
    waypoints: (from, to) =>
      (graph.edge(key(from), key(to))?.points ?? []).slice(1, -1).flatMap(({ y }, index, points) => {
        const [before, after] = [points[index - 1], points[index + 1]];
        if (index % 2 === 0 || !before || !after) return [];
        return [before.x + spacing.ranksep / 2, after.x - spacing.ranksep / 2].map((x) => moved({ x, y }, shift));
      }),
  };
}
