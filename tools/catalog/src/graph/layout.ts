import { type Arrangement, arrange, type Box, moved, type Point, type Size } from './arrange.js';
import type { End, Scene, SceneEdge, SceneNode, SceneTable } from './scene.js';

/** In pixels. The style sheet gives a head and a row the same heights. */
const SIZE = { product: 236, table: 212, productHead: 58, tableHead: 34, row: 26, padding: 12 };

/** Where edges enter and leave a product, so that they get a way around its tables. No table has such a name. */
const [ENTRY, EXIT] = ['entry', 'exit'];

/** A name's width is estimated, since the layout comes before the text is drawn. */
const TEXT = { perLetter: 8.4, beside: 96, widest: 520 };

function tableSize({ label, columns }: SceneTable): Size {
  const width = Math.min(TEXT.widest, Math.max(SIZE.table, label.length * TEXT.perLetter + TEXT.beside));
  return { width, height: SIZE.tableHead + columns.length * SIZE.row + (columns.length > 0 ? 6 : 1) };
}

function curveThrough([first, ...rest]: readonly [Point, ...Point[]]): string {
  return rest.reduce((path, { x, y }, index) => {
    const before = rest[index - 1] ?? first;
    const bend = Math.abs(x - before.x) / 2;
    return `${path}C${before.x + bend} ${before.y} ${x - bend} ${y} ${x} ${y}`;
  }, `M${first.x} ${first.y}`);
}

/** The part of an edge that lies within a node. */
function within(node: string, { from, to }: SceneEdge): [string, string] | undefined {
  const [start, end] = [from.node === node ? from.table : ENTRY, to.node === node ? to.table : EXIT];
  return start && end && (from.node === node || to.node === node) ? [start, end] : undefined;
}

/** Lays out the tables within each product, and then the products. */
export class Layout {
  readonly size: Size;
  private readonly outer: Arrangement;
  private readonly inner = new Map<string, { node: SceneNode; tables: Arrangement; inset: Point }>();

  constructor({ nodes, edges }: Scene) {
    const sizes = new Map(nodes.map((node) => [node.id, this.arrangeWithin(node, edges)]));
    const between = edges.filter(({ from, to }) => from.node !== to.node);
    const pairs = between.map(({ from, to }) => [from.node, to.node] as const);
    this.outer = arrange(sizes, pairs, { ranksep: 56, nodesep: 20, edgesep: 8 });
    this.size = { width: this.outer.width, height: this.outer.height };
  }

  boxOf({ node, table }: End): Box {
    const [box, inner] = [this.outer.box(node), this.inner.get(node)];
    return table === undefined || !inner ? box : moved(moved(inner.tables.box(table), box), inner.inset);
  }

  pathOf(edge: SceneEdge): string {
    const { from, to } = edge;
    const onwards =
      from.node === to.node ? [] : [...this.outer.waypoints(from.node, to.node), ...this.waypointsIn(to.node, edge)];
    return curveThrough([
      this.anchorOf(from, 1),
      ...this.waypointsIn(from.node, edge),
      ...onwards,
      this.anchorOf(to, 0),
    ]);
  }

  private waypointsIn(node: string, edge: SceneEdge): Point[] {
    const [inner, part] = [this.inner.get(node), within(node, edge)];
    if (!inner || !part) return [];
    return inner.tables.waypoints(...part).map((point) => moved(moved(point, this.outer.box(node)), inner.inset));
  }

  private anchorOf(end: End, side: 0 | 1): Point {
    const { x, y, width } = this.boxOf(end);
    const table = this.inner.get(end.node)?.node.tables.find(({ name }) => name === end.table);
    const row = table?.columns.findIndex(({ name }) => name === end.column) ?? -1;
    const head = table ? SIZE.tableHead : SIZE.productHead;
    return { x: x + side * width, y: y + (row < 0 ? head / 2 : head + (row + 0.5) * SIZE.row) };
  }

  private arrangeWithin(node: SceneNode, edges: readonly SceneEdge[]): Size {
    if (node.tables.length === 0) return { width: SIZE.product, height: SIZE.productHead };
    const tables = arrange(
      new Map(node.tables.map((table) => [table.name, tableSize(table)])),
      edges.map((edge) => within(node.id, edge)).filter((part) => part !== undefined),
      { ranksep: 40, nodesep: 12, edgesep: 6 },
    );
    const inset = node.product ? { x: SIZE.padding, y: SIZE.productHead } : { x: 0, y: 0 };
    this.inner.set(node.id, { node, tables, inset });
    return { width: tables.width + 2 * inset.x, height: tables.height + inset.y + inset.x };
  }
}
