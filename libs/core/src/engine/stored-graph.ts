import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { type Columns, Graph, type Kind, type Node } from './graph.js';

const KEPT_UNUSED_SECONDS = 7 * 24 * 60 * 60;

function headerOf(identity: string, body: Buffer): Buffer {
  return Buffer.from(`datapatchbay cache ${identity} ${crc32(body).toString(16).padStart(8, '0')}\n`);
}

/** Marks the nodes that were used lately, and all that they depend on. */
function worthKeeping(graph: Graph): Uint8Array {
  const isKept = new Uint8Array(graph.size);
  const kept: Node[] = [];
  const keep = (node: Node): void => {
    if (!isKept[node]) kept.push(node);
    isKept[node] = 1;
  };
  for (let node = 0; node < graph.size; node += 1) {
    if (graph.verifiedAt(node) > graph.revision - KEPT_UNUSED_SECONDS) keep(node);
  }
  for (const node of kept) for (const dependency of graph.dependenciesOf(node) ?? []) keep(dependency);
  return isKept;
}

/** The nodes to store, kind by kind. */
function rowsOf(graph: Graph): { kinds: Kind[]; nodes: Node[] } {
  const isKept = worthKeeping(graph);
  const nodes: Node[] = [];
  const kinds = [...graph.kinds.values()].map((kind) => {
    const start = nodes.length;
    for (const node of graph.nodesOf(kind)) if (isKept[node]) nodes.push(node);
    return { ...kind, start, end: nodes.length };
  });
  return { kinds, nodes };
}

function dependencyColumns(graph: Graph, nodes: readonly Node[]) {
  const rowOf = new Uint32Array(graph.size);
  for (let row = 0; row < nodes.length; row += 1) rowOf[nodes[row] as Node] = row;
  const rows: number[] = [];
  const [isOutOfDate, dependencyEnds] = [new Uint8Array(nodes.length), new Uint32Array(nodes.length)];
  nodes.forEach((node, row) => {
    const own = graph.dependenciesOf(node);
    for (const dependency of own ?? []) rows.push(rowOf[dependency] as number);
    isOutOfDate[row] = Number(own === undefined);
    dependencyEnds[row] = rows.length;
  });
  return { isOutOfDate, dependencyEnds, dependencies: new Uint32Array(rows) };
}

/** A new text, or a part of the stored ones. Unchanged texts lie side by side, and are copied in long runs. */
type Run = string | [start: number, end: number];

function textRuns(graph: Graph, nodes: readonly Node[]): { runs: Run[]; textEnds: Uint32Array } {
  const [runs, textEnds] = [[] as Run[], new Uint32Array(nodes.length)];
  let length = 0;
  nodes.forEach((node, row) => {
    const [run, last] = [graph.newTextOf(node) ?? graph.storedSpanOf(node), runs.at(-1)];
    length += typeof run === 'string' ? Buffer.byteLength(run) : run[1] - run[0];
    textEnds[row] = length;
    if (typeof run === 'object' && typeof last === 'object' && last[1] === run[0]) last[1] = run[1];
    else runs.push(run);
  });
  return { runs, textEnds };
}

/** `identity` stands for the code that computed the values. */
export function encodeGraph(graph: Graph, identity: string): Buffer {
  const { kinds, nodes } = rowsOf(graph);
  const { runs, textEnds } = textRuns(graph, nodes);
  const columns: Omit<Columns, 'texts'> = {
    revision: graph.revision,
    kinds,
    keys: nodes.map((node) => graph.keyOf(node)),
    changedAt: nodes.map((node) => graph.changedAt(node)),
    verifiedAt: nodes.map((node) => graph.verifiedAt(node)),
    signatures: nodes.map((node) => graph.signatures[node]),
    ...dependencyColumns(graph, nodes),
    textEnds,
  };
  // The texts are most of the bytes, so they are written once, straight to their place after the columns.
  const [serialized, bodyStart] = [serialize(columns), headerOf(identity, Buffer.of()).length];
  const bytes = Buffer.allocUnsafe(bodyStart + serialized.length + (textEnds.at(-1) ?? 0));
  let filled = bodyStart + serialized.copy(bytes, bodyStart);
  for (const run of runs) {
    filled += typeof run === 'string' ? bytes.write(run, filled) : graph.stored.texts.copy(bytes, filled, ...run);
  }
  headerOf(identity, bytes.subarray(bodyStart)).copy(bytes);
  return bytes;
}

/** `undefined` for bytes that are damaged, cut short or written by other code. */
export function decodeGraph(bytes: Buffer, identity: string): Graph | undefined {
  const bodyStart = bytes.indexOf('\n') + 1;
  const body = bytes.subarray(bodyStart);
  if (!bytes.subarray(0, bodyStart).equals(headerOf(identity, body))) return undefined;
  const columns: Omit<Columns, 'texts'> = deserialize(body);
  return new Graph({ ...columns, texts: body.subarray(body.length - (columns.textEnds.at(-1) ?? 0)) });
}
