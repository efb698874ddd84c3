import { groupBy, unique } from '#core';
import type { Lineage } from '../model/lineage.js';
import type { Platform } from '../model/platform.js';

/** The outermost level of the graph. A node is a product's folder, or a relation that lies outside the products. */
export class Nodes {
  readonly all: readonly string[];
  private readonly producers: ReadonlyMap<string, { from: string }[]>;
  private readonly consumers: ReadonlyMap<string, { to: string }[]>;

  constructor(
    { catalog: { products } }: Platform,
    private readonly lineage: Lineage,
  ) {
    const pairs = [
      ...products.flatMap(({ folder, reads }) => reads.map(({ product = folder }) => ({ from: product, to: folder }))),
      ...lineage.relations.flatMap(({ name, reads }) =>
        reads.map((read) => ({ from: this.of(read), to: this.of(name) })),
      ),
    ];
    const edges = [
      ...new Map(
        pairs.filter(({ from, to }) => from !== to).map((edge) => [`${edge.from}\n${edge.to}`, edge]),
      ).values(),
    ];
    this.producers = groupBy(edges, ({ to }) => to);
    this.consumers = groupBy(edges, ({ from }) => from);
    this.all = unique([
      ...products.map(({ folder }) => folder),
      ...lineage.relations.map(({ name }) => this.of(name)),
      ...this.consumers.keys(),
    ]);
  }

  of(relation: string): string {
    return this.lineage.relation(relation)?.product ?? relation;
  }

  producersOf(node: string): string[] {
    return this.producers.get(node)?.map(({ from }) => from) ?? [];
  }

  consumersOf(node: string): string[] {
    return this.consumers.get(node)?.map(({ to }) => to) ?? [];
  }

  /** Where a graph that is too large to show whole begins: at a node with both producers and consumers, if any. */
  hub(): string | undefined {
    const weight = (node: string): number => Math.min(this.producersOf(node).length, this.consumersOf(node).length, 4);
    return this.all.reduce<string | undefined>(
      (best, node) => (best !== undefined && weight(best) >= weight(node) ? best : node),
      undefined,
    );
  }

  /** A node with all that leads to it and from it, nearest first. */
  around(focus: string): string[] {
    const distances = (next: (node: string) => string[]): [string, number][] => {
      const reached = new Map([[focus, 0]]);
      for (const [node, distance] of reached) {
        for (const other of next(node)) if (!reached.has(other)) reached.set(other, distance + 1);
      }
      return [...reached];
    };
    const both = [...distances((node) => this.producersOf(node)), ...distances((node) => this.consumersOf(node))];
    return unique(both.sort((a, b) => a[1] - b[1]).map(([node]) => node));
  }
}
