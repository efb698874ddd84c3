import type { Signature } from '../syntax/files/file-tree.js';

const NEVER = -1;
export const NO_ROW = -1;

/** An answer of the file tree (an input), or a value derived from other nodes. Times are revisions of the graph. */
export class Node {
  /** When it last became different. */
  changedAt = NEVER;
  /** When it was last known to be right. */
  verifiedAt = NEVER;
  /** What a derived value read, in order; `undefined` once the value is known to be out of date. */
  dependencies: Node[] | Set<Node> | undefined;
  /** The signature that an input's path had before it was read. */
  signature: Signature | undefined;
  /** Whether this process has checked an input, and has not been told of a change to it since. */
  isTrusted = false;
  /** Whether a derived value is being verified or computed. */
  isBusy = false;
  /** The value, once this process has it. */
  held: { readonly value: unknown } | undefined;
  /** Equal for equal values. A stored one stays in the graph's texts, between the bytes `start` and `end`. */
  text: string | undefined;
  start = 0;
  end = 0;
  /** Its place in the graph that is being stored, or `NO_ROW`. A map from nodes to rows would be much slower. */
  row = NO_ROW;

  constructor(
    readonly kind: Kind,
    readonly key: string,
  ) {}

  /** Measuring the text also joins its pieces. Left until the graph is stored, that would hold every text twice. */
  setText(text: string | undefined): void {
    this.text = text;
    this.start = 0;
    this.end = text === undefined ? 0 : Buffer.byteLength(text);
  }
}

/** The nodes of one derivation, or of one way to ask the file tree. */
export class Kind {
  readonly nodes: Node[] = [];
  /** Built on first use: a run that finds nothing changed looks up few kinds. */
  private byKey: Map<string, Node> | undefined;

  constructor(
    readonly name: string,
    readonly isInput: boolean,
  ) {}

  node(key: string): Node {
    this.byKey ??= new Map(this.nodes.map((node) => [node.key, node]));
    let node = this.byKey.get(key);
    if (node === undefined) {
      node = new Node(this, key);
      this.byKey.set(key, node);
      this.nodes.push(node);
    }
    return node;
  }
}

/** What was read, what was derived from it, and when. */
export class Graph {
  readonly kinds = new Map<string, Kind>();
  /** Seconds since 1970, or more where revisions follow each other faster. So a revision also tells a node's age. */
  revision: number;
  /** How many of the values that are kept this process has computed. */
  valuesComputed = 0;
  /** The bytes that the next run need not read again if the graph is saved with its new signatures. */
  resignedBytes = 0;

  constructor(
    readonly storedTexts: Buffer = Buffer.alloc(0),
    lastRevision = 0,
  ) {
    this.revision = lastRevision;
    this.advance();
  }

  advance(): void {
    this.revision = Math.max(this.revision + 1, Math.floor(Date.now() / 1000));
  }

  kind(name: string, isInput: boolean): Kind {
    let kind = this.kinds.get(name);
    if (kind === undefined) {
      kind = new Kind(name, isInput);
      this.kinds.set(name, kind);
    }
    return kind;
  }

  textOf(node: Node): string {
    return node.text ?? this.storedTexts.toString('utf8', node.start, node.end);
  }

  *inputs(): Iterable<Node> {
    for (const { isInput, nodes } of this.kinds.values()) if (isInput) yield* nodes;
  }
}
