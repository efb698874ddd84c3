import type { CatalogProduct, CatalogRelation } from '#catalog';
import { groupBy, unique } from '#core';
import { type ColumnId, columnName } from '#lineage';
import type { Lineage, Step } from '../model/lineage.js';
import type { Platform } from '../model/platform.js';
import type { Nodes } from './neighbourhood.js';

/** What the link of a view says. */
export interface Choice {
  readonly focus: string | undefined;
  readonly column: ColumnId | undefined;
  /** The products and relations that show all their parts. */
  readonly open: ReadonlySet<string>;
  readonly mostNodes: number;
}

export interface SceneTable {
  readonly name: string;
  /** Within a product, the name without its schema. */
  readonly label: string;
  readonly relation: CatalogRelation | undefined;
  readonly isOpen: boolean;
  readonly isLit: boolean;
  readonly columns: readonly { readonly name: string; readonly isLit: boolean }[];
}

export interface SceneNode {
  readonly id: string;
  /** `undefined` for a relation outside the products, which is then the only table. */
  readonly product: CatalogProduct | undefined;
  readonly isOpen: boolean;
  readonly tables: readonly SceneTable[];
}

/** One end of an edge: the innermost thing that is shown. */
export interface End {
  readonly node: string;
  readonly table?: string;
  readonly column?: string;
}

export interface SceneEdge {
  readonly from: End;
  readonly to: End;
  readonly look: 'known' | 'unknown' | 'filter';
  readonly isLit: boolean;
}

export interface Scene {
  readonly nodes: readonly SceneNode[];
  readonly edges: readonly SceneEdge[];
  /** How many more nodes belong to the view than it shows. */
  readonly left: number;
}

/** A path may pass thousands of columns in a few products, so they count towards the limit too. */
const COLUMNS_PER_NODE = 12;

function alternating<T>(first: readonly T[], second: readonly T[]): T[] {
  return Array.from(
    { length: Math.max(first.length, second.length) },
    (_, at) => [first[at] ?? [], second[at] ?? []].flat() as T[],
  ).flat();
}

function endFinder(shown: readonly SceneNode[], nodes: Nodes): (column: ColumnId) => End | undefined {
  const ids = new Set(shown.map(({ id }) => id));
  const tables = new Map(shown.flatMap((node) => node.tables.map((table) => [table.name, table])));
  return ({ relation, column }) => {
    const node = nodes.of(relation);
    const table = tables.get(relation);
    if (!ids.has(node)) return undefined;
    if (table === undefined) return { node };
    return { node, table: relation, ...(table.columns.some(({ name }) => name === column) && { column }) };
  };
}

function edgesOf(shown: readonly SceneNode[], nodes: Nodes, lineage: Lineage, path: readonly Step[]): SceneEdge[] {
  const endOf = endFinder(shown, nodes);
  const edges = new Map<string, SceneEdge>();
  const linked = new Set<string>();
  const add = (from: End | undefined, to: End | undefined, look: SceneEdge['look'], isLit: boolean): void => {
    if (!from || !to || (from.node === to.node && (from.table === to.table || !from.table || !to.table))) return;
    const key = JSON.stringify([from, to]);
    if (!edges.has(key)) edges.set(key, { from, to, look, isLit });
    linked.add(`${from.node}\n${to.node}`).add(`${from.table}\n${to.table}`);
  };
  for (const { from, to, flow } of path)
    add(endOf(from), endOf(to), flow === 'unknown' || flow === 'filter' ? flow : 'known', true);
  for (const { id, product } of shown) {
    for (const relation of product ? lineage.relationsOf(id) : [lineage.relation(id) ?? []].flat()) {
      const to = endOf({ relation: relation.name, column: '' });
      for (const read of lineage.readsOf(relation)) {
        const from = endOf({ relation: read, column: '' });
        const isDrawn = from?.table && to?.table && linked.has(`${from.table}\n${to.table}`);
        if (!isDrawn) add(from, to, to?.table && !relation.resolved ? 'unknown' : 'known', false);
      }
    }
  }
  // An input that no SQL reads is still an input.
  for (const { id } of shown) {
    const producers = nodes.producersOf(id).filter((node) => shown.some((other) => other.id === node));
    for (const node of producers) if (!linked.has(`${node}\n${id}`)) add({ node }, { node: id }, 'known', false);
  }
  return [...edges.values()].reverse();
}

export function sceneOf(
  platform: Platform,
  lineage: Lineage,
  nodes: Nodes,
  { focus, column, open, mostNodes }: Choice,
): Scene {
  const { upstream = [], downstream = [] } = column ? lineage.pathOf(column) : {};
  const path = alternating(upstream, downstream);
  const onPath = [
    ...new Map(
      [column ?? [], ...path.map(({ from, to }) => [from, to])].flat().map((one) => [columnName(one), one]),
    ).values(),
  ];
  const lit = groupBy(onPath.slice(0, mostNodes * COLUMNS_PER_NODE), ({ relation }) => relation);
  const context = focus === undefined ? (column ? [] : nodes.all) : nodes.around(focus);
  const wanted = unique([...onPath.map(({ relation }) => nodes.of(relation)), ...context]);

  const tableOf = (name: string): SceneTable => {
    const relation = lineage.relation(name);
    const litNames = lit.get(name)?.map((one) => one.column) ?? [];
    const all = unique([...(relation?.columns ?? []).map((one) => one.name), ...litNames]).filter((one) => one !== '*');
    const columns = all.map((one) => ({ name: one, isLit: litNames.includes(one) }));
    const isOpen = open.has(name);
    const label = relation?.product ? name.slice(name.indexOf('.') + 1) : name;
    return {
      name,
      label,
      relation,
      isOpen,
      isLit: lit.has(name),
      columns: columns.filter(({ isLit }) => isOpen || isLit),
    };
  };
  const shown = wanted.slice(0, mostNodes).map((id): SceneNode => {
    const [product, isOpen] = [platform.product(id), open.has(id)];
    const names = product ? lineage.relationsOf(id).map(({ name }) => name) : [id];
    return { id, product, isOpen, tables: names.filter((name) => !product || isOpen || lit.has(name)).map(tableOf) };
  });
  return { nodes: shown, edges: edgesOf(shown, nodes, lineage, path), left: wanted.length - shown.length };
}
