import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { Graph, NO_ROW, Node } from './graph.js';

/** Columns load several times faster than an object for each node. A row is a node, in the order of `kinds`. */
interface Columns {
  readonly revision: number;
  readonly kinds: readonly { readonly name: string; readonly isInput: boolean; readonly keys: readonly string[] }[];
  readonly changedAt: Float64Array;
  readonly verifiedAt: Float64Array;
  /** `NaN` for none. */
  readonly signatures: Float64Array;
  /** For each row: how many dependencies it has, or `OUT_OF_DATE`, and then their rows. */
  readonly dependencies: Int32Array;
  readonly textEnds: Uint32Array;
}

const OUT_OF_DATE = -1;
const KEPT_UNUSED_SECONDS = 7 * 24 * 60 * 60;

function headerOf(identity: string, body: Buffer): Buffer {
  return Buffer.from(`datapatchbay cache ${identity} ${crc32(body).toString(16).padStart(8, '0')}\n`);
}

/** Gives a row to the nodes that were used lately, and to all that they depend on. */
function markNodesWorthKeeping(graph: Graph): void {
  const kept: Node[] = [];
  for (const { nodes } of graph.kinds.values()) {
    for (const node of nodes) {
      node.row = node.verifiedAt > graph.revision - KEPT_UNUSED_SECONDS ? kept.push(node) : NO_ROW;
    }
  }
  for (const { dependencies } of kept) {
    for (const dependency of dependencies ?? []) if (dependency.row === NO_ROW) dependency.row = kept.push(dependency);
  }
}

function textEndsOf(nodes: readonly Node[]): Uint32Array {
  let length = 0;
  return new Uint32Array(nodes.length).map((_, row) => {
    const { start, end } = nodes[row] as Node;
    length += end - start;
    return length;
  });
}

/** Unchanged texts lie side by side in the loaded file, and are copied from it in long runs. */
function writeTexts({ storedTexts }: Graph, nodes: readonly Node[], target: Buffer): void {
  const runs: (string | { start: number; end: number })[] = [];
  for (const { text, start, end } of nodes) {
    const last = runs.at(-1);
    if (text !== undefined) runs.push(text);
    else if (typeof last === 'object' && last.end === start) last.end = end;
    else runs.push({ start, end });
  }
  let filled = 0;
  for (const run of runs)
    filled +=
      typeof run === 'string' ? target.write(run, filled) : storedTexts.copy(target, filled, run.start, run.end);
}

/** `identity` stands for the code that computed the values. */
export function encodeGraph(graph: Graph, identity: string): Buffer {
  markNodesWorthKeeping(graph);
  const kinds = [...graph.kinds.values()].map((kind) => ({
    kind,
    nodes: kind.nodes.filter(({ row }) => row !== NO_ROW),
  }));
  const nodes: Node[] = [];
  for (const group of kinds) for (const node of group.nodes) node.row = nodes.push(node) - 1;
  const dependencies: number[] = [];
  for (const node of nodes) {
    const own = node.dependencies;
    dependencies.push(own instanceof Set ? own.size : (own?.length ?? OUT_OF_DATE));
    for (const dependency of own ?? []) dependencies.push(dependency.row);
  }
  const columns: Columns = {
    revision: graph.revision,
    kinds: kinds.map(({ kind: { name, isInput }, nodes }) => ({ name, isInput, keys: nodes.map(({ key }) => key) })),
    changedAt: new Float64Array(nodes.map(({ changedAt }) => changedAt)),
    verifiedAt: new Float64Array(nodes.map(({ verifiedAt }) => verifiedAt)),
    signatures: new Float64Array(nodes.map(({ signature }) => signature ?? Number.NaN)),
    dependencies: new Int32Array(dependencies),
    textEnds: textEndsOf(nodes),
  };
  // The texts are most of the bytes, so they are written once, straight to their place after the columns.
  const [serialized, bodyStart] = [serialize(columns), headerOf(identity, Buffer.of()).length];
  const bytes = Buffer.allocUnsafe(bodyStart + serialized.length + (columns.textEnds.at(-1) ?? 0));
  const body = bytes.subarray(bodyStart);
  writeTexts(graph, nodes, body.subarray(serialized.copy(body)));
  headerOf(identity, body).copy(bytes);
  return bytes;
}

/** `undefined` for bytes that are damaged, cut short or written by other code. */
export function decodeGraph(bytes: Buffer, identity: string): Graph | undefined {
  const bodyStart = bytes.indexOf('\n') + 1;
  const body = bytes.subarray(bodyStart);
  if (!bytes.subarray(0, bodyStart).equals(headerOf(identity, body))) return undefined;
  const { revision, kinds, changedAt, verifiedAt, signatures, dependencies, textEnds }: Columns = deserialize(body);
  const graph = new Graph(body.subarray(body.length - (textEnds.at(-1) ?? 0)), revision);
  const nodes: Node[] = [];
  for (const { name, isInput, keys } of kinds) {
    const kind = graph.kind(name, isInput);
    for (const key of keys) {
      const [node, row] = [new Node(kind, key), nodes.length];
      node.changedAt = changedAt[row] as number;
      node.verifiedAt = verifiedAt[row] as number;
      if (!Number.isNaN(signatures[row])) node.signature = signatures[row];
      node.start = row === 0 ? 0 : (textEnds[row - 1] as number);
      node.end = textEnds[row] as number;
      kind.nodes.push(node);
      nodes.push(node);
    }
  }
  let next = 0;
  for (const node of nodes) {
    const count = dependencies[next++] as number;
    if (count === OUT_OF_DATE) continue;
    const own: Node[] = new Array(count);
    for (let index = 0; index < count; index += 1) own[index] = nodes[dependencies[next++] as number] as Node;
    node.dependencies = own;
  }
  return graph;
}
