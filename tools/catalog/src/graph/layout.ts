import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel } from '@dagrejs/dagre';
import type { End, Scene, SceneEdge, SceneNode, SceneTable } from './scene.js';

/** In pixels. The style sheet gives a head and a row the same heights. */
const SIZE = { width: 236, productHead: 58, tableHead: 34, row: 26, padding: 12, margin: 24 };

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

type Size = Omit<Box, keyof Point>;

interface Arrangement extends Size {
  box(id: string): Box;
  /** Where an edge passes between the boxes that lie in its way. */
  waypoints(from: string, to: string): Point[];
}

function arrange(
  sizes: ReadonlyMap<string, Size>,
  pairs: readonly (readonly [string, string])[],
  spacing: GraphLabel,
): Arrangement {
  // Dagre keeps nodes in plain objects, where a name such as `constructor` would not be safe.
  const keys = new Map([...sizes.keys()].map((id, index) => [id, `n${index}`]));
  const key = (id: string): string => keys.get(id) ?? '';
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ rankdir: 'LR', ...spacing });
  for (const [id, size] of sizes) graph.setNode(key(id), { ...size });
  for (const [from, to] of pairs) graph.setEdge(key(from), key(to), {});
  if (sizes.size > 0) layout(graph);
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    box: (id) => {
      const { x = 0, y = 0, width, height } = graph.node(key(id));
      return { x: x - width / 2, y: y - height / 2, width, height };
    },
    waypoints: (from, to) => (graph.edge(key(from), key(to))?.points ?? []).slice(2, -2),
  };
}

function tableSize({ columns }: SceneTable): Size {
  return { width: SIZE.width, height: SIZE.tableHead + columns.length * SIZE.row + (columns.length > 0 ? 6 : 2) };
}

const moved = <T extends Point>(point: T, by: Point): T => ({ ...point, x: point.x + by.x, y: point.y + by.y });

function curveThrough([first, ...rest]: readonly [Point, ...Point[]]): string {
  return rest.reduce((path, { x, y }, index) => {
    const before = rest[index - 1] ?? first;
    const bend = Math.max(Math.abs(x - before.x) / 2, x < before.x ? 40 : 0);
    return `${path}C${before.x + bend} ${before.y} ${x - bend} ${y} ${x} ${y}`;
  }, `M${first.x} ${first.y}`);
}

/** Lays out the tables within each product, and then the products. */
export class Layout {
  readonly size: Size;
  private readonly outer: Arrangement;
  private readonly inner = new Map<string, { node: SceneNode; tables: Arrangement; inset: Point }>();

  constructor({ nodes, edges }: Scene) {
    const sizes = new Map(nodes.map((node) => [node.id, this.arrangeWithin(node, edges)]));
    const between = edges.filter(({ from, to }) => from.node !== to.node);
    const spacing = { ranksep: 72, nodesep: 20, edgesep: 8, marginx: SIZE.margin, marginy: SIZE.margin };
    this.outer = arrange(
      sizes,
      between.map(({ from, to }) => [from.node, to.node]),
      spacing,
    );
    this.size = { width: this.outer.width, height: this.outer.height };
  }

  boxOf({ node, table }: End): Box {
    const [box, within] = [this.outer.box(node), this.inner.get(node)];
    return table === undefined || !within ? box : moved(moved(within.tables.box(table), box), within.inset);
  }

  pathOf({ from, to }: SceneEdge): string {
    const within = this.inner.get(from.node);
    const waypoints =
      from.node === to.node && within
        ? within.tables
            .waypoints(from.table ?? '', to.table ?? '')
            .map((point) => moved(moved(point, this.outer.box(from.node)), within.inset))
        : this.outer.waypoints(from.node, to.node);
    return curveThrough([this.anchorOf(from, 1), ...waypoints, this.anchorOf(to, 0)]);
  }

  private anchorOf(end: End, side: 0 | 1): Point {
    const { x, y, width } = this.boxOf(end);
    const table = this.inner.get(end.node)?.node.tables.find(({ name }) => name === end.table);
    const row = table?.columns.findIndex(({ name }) => name === end.column) ?? -1;
    const head = table ? SIZE.tableHead : SIZE.productHead;
    return { x: x + side * width, y: y + (row < 0 ? head / 2 : head + (row + 0.5) * SIZE.row) };
  }

  private arrangeWithin(node: SceneNode, edges: readonly SceneEdge[]): Size {
    const own = edges.filter(({ from, to }) => from.node === node.id && to.node === node.id);
    const tables = arrange(
      new Map(node.tables.map((table) => [table.name, tableSize(table)])),
      own.map(({ from, to }) => [from.table ?? '', to.table ?? '']),
      { ranksep: 48, nodesep: 12, edgesep: 6 },
    );
    const inset = node.product ? { x: SIZE.padding, y: SIZE.productHead } : { x: 0, y: 0 };
    this.inner.set(node.id, { node, tables, inset });
    if (node.tables.length === 0) return { width: SIZE.width, height: SIZE.productHead };
    return { width: tables.width + 2 * inset.x, height: tables.height + inset.y + inset.x };
  }
}
