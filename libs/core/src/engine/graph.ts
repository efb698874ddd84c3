import type { Signature } from '../syntax/files/file-tree.js';

/** An answer of the file tree (an input), or a value derived from other nodes. It is a row of the graph's columns. */
export type Node = number;

const NEVER = -1;

/** The nodes of one derivation, or of one way to ask the file tree. */
export interface Kind {
  readonly name: string;
  readonly isInput: boolean;
  /** Its stored nodes lie side by side, from `start` up to `end`. */
  readonly start: Node;
  readonly end: Node;
}

/** A graph as it is stored. A row's dependencies and text start where those of the row before it end. */
export interface Columns {
  readonly revision: number;
  readonly kinds: readonly Kind[];
  readonly keys: string[];
  readonly changedAt: number[];
  readonly verifiedAt: number[];
  readonly signatures: (Signature | undefined)[];
  readonly isOutOfDate: Uint8Array;
  readonly dependencyEnds: Uint32Array;
  readonly dependencies: Uint32Array;
  readonly textEnds: Uint32Array;
  readonly texts: Buffer;
}

function noColumns(): Columns {
  const none = new Uint32Array();
  const ofRows = { keys: [], changedAt: [], verifiedAt: [], signatures: [], isOutOfDate: new Uint8Array() };
  return {
    revision: 0,
    kinds: [],
    ...ofRows,
    dependencyEnds: none,
    dependencies: none,
    textEnds: none,
    texts: Buffer.of(),
  };
}

/** Stands for what the stored columns hold. */
const STORED = null;

/**
 * What was read, what was derived from it, and when. Times are revisions of the graph. It keeps a column for each
 * property, since making an object for each stored node would take a third of a run that finds nothing changed.
 */
export class Graph {
  readonly kinds: Map<string, Kind>;
  /** Seconds since 1970, or more where revisions follow each other faster. So a revision also tells a node's age. */
  revision: number;
  /** How many of the values that are kept this process has computed. */
  valuesComputed = 0;
  /** The bytes that the next run need not read again if the graph is saved with its new signatures. */
  resignedBytes = 0;

  /** The signature that an input's path had before it was read. */
  readonly signatures: (Signature | undefined)[];
  /** Whether this process has checked an input, and has not been told of a change to it since. */
  readonly isTrusted: boolean[];
  /** Whether a derived value is being verified or computed. */
  readonly isBusy: boolean[];
  /** The value, once this process has it. */
  readonly held: ({ readonly value: unknown } | undefined)[];
  private readonly keys: string[];
  private readonly kindOfNode: Kind[];
  private readonly changes: number[];
  private readonly verifications: number[];
  private readonly dependencies: (Iterable<Node> | undefined | typeof STORED)[];
  private readonly texts: (string | typeof STORED)[];
  /** Each is built on first use: a run that finds nothing changed looks up few kinds. */
  private readonly indexes = new Map<Kind, Map<string, Node>>();

  /** It takes over the lists of `stored`. */
  constructor(readonly stored: Columns = noColumns()) {
    const filled = <T>(value: T): T[] => new Array<T>(stored.keys.length).fill(value);
    this.kinds = new Map(stored.kinds.map((kind) => [kind.name, kind]));
    this.signatures = stored.signatures;
    this.isTrusted = filled(false);
    this.isBusy = filled(false);
    this.held = filled(undefined);
    this.keys = stored.keys;
    this.kindOfNode = new Array(stored.keys.length);
    for (const kind of stored.kinds) this.kindOfNode.fill(kind, kind.start, kind.end);
    this.changes = stored.changedAt;
    this.verifications = stored.verifiedAt;
    this.dependencies = filled(STORED);
    this.texts = filled(STORED);
    this.revision = stored.revision;
    this.advance();
  }

  advance(): void {
    this.revision = Math.max(this.revision + 1, Math.floor(Date.now() / 1000));
  }

  kind(name: string, isInput: boolean): Kind {
    let kind = this.kinds.get(name);
    if (kind === undefined) {
      kind = { name, isInput, start: 0, end: 0 };
      this.kinds.set(name, kind);
    }
    return kind;
  }

  node(kind: Kind, key: string): Node {
    const index = this.indexOf(kind);
    let node = index.get(key);
    if (node === undefined) {
      node = this.add(kind, key);
      index.set(key, node);
    }
    return node;
  }

  *nodesOf(kind: Kind): Iterable<Node> {
    const index = this.indexes.get(kind);
    if (index) yield* index.values();
    else for (let node = kind.start; node < kind.end; node += 1) yield node;
  }

  *inputs(): Iterable<Node> {
    for (const kind of this.kinds.values()) if (kind.isInput) yield* this.nodesOf(kind);
  }

  get size(): number {
    return this.keys.length;
  }

  kindOf(node: Node): Kind {
    return this.kindOfNode[node] as Kind;
  }

  keyOf(node: Node): string {
    return this.keys[node] as string;
  }

  /** When it last became different. */
  changedAt(node: Node): number {
    return this.changes[node] as number;
  }

  /** When it was last known to be right. */
  verifiedAt(node: Node): number {
    return this.verifications[node] as number;
  }

  isVerified(node: Node): boolean {
    return this.verifications[node] === this.revision;
  }

  markVerified(node: Node): void {
    this.verifications[node] = this.revision;
  }

  /** Equal for equal values. */
  textOf(node: Node): string {
    return this.texts[node] ?? this.stored.texts.toString('utf8', ...this.storedSpanOf(node));
  }

  /** The node's text, unless it is still the stored one. */
  newTextOf(node: Node): string | undefined {
    return this.texts[node] ?? undefined;
  }

  storedSpanOf(node: Node): [start: number, end: number] {
    return spanOf(this.stored.textEnds, node);
  }

  change(node: Node, text: string, revision = this.revision): void {
    this.texts[node] = text;
    this.changes[node] = revision;
  }

  /** What a derived value read, in order; `undefined` once the value is known to be out of date. */
  dependenciesOf(node: Node): Iterable<Node> | undefined {
    const own = this.dependencies[node];
    if (own !== STORED) return own;
    const { isOutOfDate, dependencies, dependencyEnds } = this.stored;
    return isOutOfDate[node] ? undefined : dependencies.subarray(...spanOf(dependencyEnds, node));
  }

  setDependencies(node: Node, dependencies: Iterable<Node> | undefined): void {
    this.dependencies[node] = dependencies;
  }

  private indexOf(kind: Kind): Map<string, Node> {
    let index = this.indexes.get(kind);
    if (index === undefined) {
      index = new Map();
      for (let node = kind.start; node < kind.end; node += 1) index.set(this.keyOf(node), node);
      this.indexes.set(kind, index);
    }
    return index;
  }

  private add(kind: Kind, key: string): Node {
    this.signatures.push(undefined);
    this.isTrusted.push(false);
    this.isBusy.push(false);
    this.held.push(undefined);
    this.kindOfNode.push(kind);
    this.changes.push(NEVER);
    this.verifications.push(NEVER);
    this.dependencies.push(undefined);
    this.texts.push('');
    return this.keys.push(key) - 1;
  }
}

function spanOf(ends: Uint32Array, node: Node): [start: number, end: number] {
  return [node === 0 ? 0 : (ends[node - 1] as number), ends[node] as number];
}
