import { pathOf } from '../compare/difference.js';
import type { Change, ReachedProduct } from '../model.js';

/** More would be unreadable, and Mermaid refuses a picture of over 500 edges. */
const MOST_EDGES = 60;
const LONGEST_LINE = 60;

const SHAPES = {
  changed: ['[(', ')]'],
  product: ['[', ']'],
  model: ['[[', ']]'],
  role: ['([', '])'],
} as const;

interface Node {
  readonly shape: keyof typeof SHAPES;
  readonly lines: readonly string[];
}

type Edge = readonly [from: Node, to: Node];

/** Labels are read as HTML, Markdown and formulas, so all but letters and the marks between them become entities. */
function label(line: string): string {
  const characters = [...line.replace(/[\s\p{Cc}]+/gu, ' ').trim()];
  const text = characters.slice(0, LONGEST_LINE).join('') + (characters.length > LONGEST_LINE ? '…' : '');
  return text.replace(/((?<=[a-z\d])(?:_+|\.)(?=[a-z\d]))|[^a-z\d ]/giu, (found, joiner?: string) =>
    joiner === undefined ? `#${found.codePointAt(0)};` : joiner,
  );
}

function directEdges({ place, reach }: Change): Edge[] {
  const changed: Node = { shape: 'changed', lines: [pathOf({ ...place, column: undefined })] };
  return [
    ...reach.products.map((product): Edge => [changed, productNode(product)]),
    ...reach.dbtModels
      .filter(({ isDirect }) => isDirect)
      .map(({ model }): Edge => [changed, { shape: 'model', lines: [model, 'dbt model'] }]),
    ...reach.roles.map((role): Edge => [changed, { shape: 'role', lines: [role, 'role'] }]),
  ];
}

function productNode({ product, owner }: ReachedProduct): Node {
  return { shape: 'product', lines: owner === undefined ? [product] : [product, owner] };
}

function furtherEdges({ reach: { products, downstream } }: Change): Edge[] {
  const nodes = new Map([...products, ...downstream].map((found) => [found.product, productNode(found)]));
  return downstream.flatMap((found): Edge[] => {
    const via = nodes.get(found.via);
    return via ? [[via, productNode(found)]] : [];
  });
}

/** The nearest edges, each once, and whether those are all. */
function nearestEdges(changes: readonly Change[]): { edges: Edge[]; whole: boolean } {
  const edges = new Map<string, Edge>();
  for (const edgesOf of [directEdges, furtherEdges]) {
    for (const change of changes) {
      for (const edge of edgesOf(change)) edges.set(JSON.stringify(edge), edge);
      if (edges.size > MOST_EDGES) return { edges: [...edges.values()].slice(0, MOST_EDGES), whole: false };
    }
  }
  return { edges: [...edges.values()], whole: true };
}

/** A flowchart from what changed to whom it reaches; `undefined` where that is nobody. */
export function reachPicture(changes: readonly Change[]): { text: string; whole: boolean } | undefined {
  const { edges, whole } = nearestEdges(changes);
  if (edges.length === 0) return undefined;
  const ids = new Map<string, string>();
  const drawn = (node: Node): string => {
    const key = JSON.stringify(node);
    const known = ids.get(key);
    if (known !== undefined) return known;
    const id = `n${ids.size}`;
    ids.set(key, id);
    const [open, close] = SHAPES[node.shape];
    return `${id}${open}"${node.lines.map(label).join('<br>')}"${close}${node.shape === 'changed' ? ':::changed' : ''}`;
  };
  const arrows = edges.map(([from, to]) => `  ${drawn(from)} --> ${drawn(to)}`);
  return { text: ['flowchart LR', ...arrows, '  classDef changed stroke:#d1242f,stroke-width:3px'].join('\n'), whole };
}
