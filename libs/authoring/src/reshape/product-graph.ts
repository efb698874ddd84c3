import { isMap, type YAMLMap } from 'yaml';
import { DpbError, groupBy, unique } from '#core';
import { commentsIn, dbtValue } from '../edit/yaml-file.js';
import { asName } from '../names.js';
import { asSingularTest, dataTestOf } from './data-tests.js';
import { type Layout, NO_PRODUCT, nameOf, ownerOf } from './layout.js';
import { type Caller, callersOf, type GenericTest, type Read, readsOf } from './reads.js';
import type { ResolvedNodes } from './resolved-nodes.js';

/** Which products read which, each read with a sentence that says why. */
export class ProductGraph {
  private readonly reads = new Map<string, Map<string, string>>();

  add(reader: string, read: string, reason: string): void {
    if (reader === read || reader === NO_PRODUCT || read === NO_PRODUCT || this.reads.get(reader)?.has(read)) return;
    this.reads.set(reader, (this.reads.get(reader) ?? new Map()).set(read, reason));
  }

  producersOf(reader: string): string[] {
    return [...(this.reads.get(reader)?.keys() ?? [])];
  }

  /** The reasons along a shortest chain of reads from one product to another, if there is one. */
  chain(from: string, to: string): string[] | undefined {
    const reached = new Map<string, string[]>([[from, []]]);
    for (const [product, reasons] of reached) {
      for (const [read, reason] of this.reads.get(product) ?? []) {
        if (read === to) return [...reasons, reason];
        if (!reached.has(read)) reached.set(read, [...reasons, reason]);
      }
    }
    return undefined;
  }

  /** The first of these products that none of the others reads. It can read them all without a circle. */
  lastOf(products: readonly string[]): string | undefined {
    return products.find((product) => products.every((other) => other === product || !this.chain(other, product)));
  }

  /** The first of these products that reads none of the others. */
  firstOf(products: readonly string[]): string | undefined {
    return products.find((product) => products.every((other) => other === product || !this.chain(product, other)));
  }

  refuseCircle(fix: string): void {
    for (const product of this.reads.keys()) {
      const reasons = this.chain(product, product)?.map((reason) => `  ${reason}`);
      if (reasons)
        throw new DpbError(
          ['the products would read each other in a circle, so nothing was written:', ...reasons, fix].join('\n'),
        );
    }
  }
}

/** What the nodes read. The manifest adds the calls whose arguments are computed. */
export function nodeReads(
  layout: Layout,
  resolved: ResolvedNodes,
  callers: readonly Caller[] = callersOf(layout),
): Read[] {
  const ofNodes = callers.filter(({ node }) => node !== undefined);
  const parsed = ofNodes.flatMap((caller) =>
    (caller.node ? resolved.parentsOf(caller.node) : []).map(({ node, version }) => ({
      caller,
      target: node,
      version,
    })),
  );
  return [...readsOf(layout, ofNodes), ...parsed].filter(({ caller, target }) => caller.node !== target);
}

function addRead(graph: ProductGraph, { caller: { name, part }, target }: Read): void {
  graph.add(part.owner, ownerOf(target), `${name} (${part.owner}) reads ${target.name} (${ownerOf(target)})`);
}

/** A generic test runs with the model that it is written under, so only a singular one can go to another product. */
function handOverTest(layout: Layout, { list, item, subject, column }: GenericTest, owner: string): void {
  const test = dataTestOf(isMap(item) ? dbtValue(item as YAMLMap) : String(item));
  const stem = asName([test.labels.name ?? [test.test, subject.replace(/^\w+/, ''), column ?? '']].flat().join(' '));
  const isTaken = (name: string): boolean => layout.code.some((file) => file.name === name);
  let name = stem;
  for (let count = 2; isTaken(name); count += 1) name = `${stem}_${count}`;
  const comments = commentsIn(item)
    .flatMap((comment) => comment.split('\n'))
    .map((line) => `--${line}\n`);
  layout.code.push({
    owner,
    path: `tests/${name}.sql`,
    kind: 'test',
    name,
    text: comments.join('') + asSingularTest(test, subject, column),
  });
  list.items = list.items.filter((other) => other !== item);
  list.flow ||= list.items.length === 0;
}

/**
 * Refuses owners that would make a circle, and gives each test to a product that can read all that it names.
 * `isSettled` tells the singular tests that stay where they are if they can.
 */
export function settleReads(
  layout: Layout,
  resolved: ResolvedNodes,
  fix: string,
  isSettled: (test: Caller) => boolean,
): ProductGraph {
  const graph = new ProductGraph();
  const callers = callersOf(layout);
  const counts = ({ target }: Read): boolean => resolved.isEnabled(target);
  for (const read of nodeReads(layout, resolved, callers).filter(counts)) addRead(graph, read);
  graph.refuseCircle(fix);

  const tests = callers.filter(({ node }) => node === undefined);
  for (const [caller, reads] of groupBy(readsOf(layout, tests).filter(counts), (read) => read.caller)) {
    const { part, test } = caller;
    const owners = reads.map(({ target }) => ownerOf(target)).filter((owner) => owner !== NO_PRODUCT);
    const involved = unique(test || isSettled(caller) ? [part.owner, ...owners] : owners);
    const home = graph.lastOf(involved) ?? part.owner;
    for (const owner of test ? involved : owners)
      graph.add(home, owner, `${caller.name} (${home}) reads a model of ${owner}`);
    if (home === part.owner) continue;
    if (test) handOverTest(layout, test, home);
    else {
      part.owner = home;
      for (const entry of layout.entries)
        if (entry.section === 'data_tests' && nameOf(entry) === caller.name) entry.owner = home;
    }
  }
  return graph;
}
