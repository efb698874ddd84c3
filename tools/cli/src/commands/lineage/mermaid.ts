import { groupBy } from '#core';
import type { LineageReport } from '#lineage';

interface Arrow {
  readonly from: string;
  readonly to: string;
  /** Drawn dotted, with this text. */
  readonly note?: 'rows' | 'unknown' | undefined;
}

/** Mermaid reads HTML and Markdown in a label, so all but plain characters become entities. */
function label(text: string): string {
  return `"${text.replace(/[^\w. ]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
}

function arrowsOf({ relations, target, upstream = [], downstream = [], pii }: LineageReport): Arrow[] {
  if (pii) {
    return pii
      .flatMap(({ places }) => places)
      .flatMap(({ from, column: to }) =>
        from === null ? [] : { from, to, note: to.endsWith('.*') ? 'unknown' : undefined },
      );
  }
  if (target === undefined) {
    return relations.flatMap(({ name: to, reads, resolved }) =>
      reads.map((from): Arrow => ({ from, to, note: resolved ? undefined : 'unknown' })),
    );
  }
  const notes = {
    filter: 'rows',
    unknown: 'unknown',
    copied: undefined,
    derived: undefined,
    counted: undefined,
  } as const;
  return [...upstream, ...downstream].map(({ from, to, flow }) => ({ from, to, note: notes[flow] }));
}

/** Tables, or columns if the report is on a target or on PII, in a box for each product. */
export function lineageMermaid(report: LineageReport): string {
  const arrows = arrowsOf(report);
  const named = report.pii?.map(({ column }) => column) ?? report.target ?? report.relations.map(({ name }) => name);
  const names = [...new Set([named, ...arrows.map(({ from, to }) => [from, to])].flat())];
  const ids = new Map(names.map((name, index) => [name, `n${index}`]));
  const products = new Map(report.relations.map(({ name, product }) => [name, product]));
  const byProduct = groupBy(names, (name) => products.get(name.split('.', 2).join('.')) ?? null);
  const boxes = [...byProduct].flatMap(([product, members], index) => {
    const nodes = members.map((name) => `${ids.get(name)}[${label(name)}]`);
    return product === null
      ? nodes
      : [`subgraph p${index}[${label(product)}]`, ...nodes.map((node) => `  ${node}`), 'end'];
  });
  const lines = arrows.map(
    ({ from, to, note }) => `${ids.get(from)} ${note ? `-. ${note} .->` : '-->'} ${ids.get(to)}`,
  );
  return ['flowchart LR', ...[...boxes, ...new Set(lines)].map((line) => `  ${line}`)].join('\n');
}
