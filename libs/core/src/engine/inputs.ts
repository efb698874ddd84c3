import { messageOf } from '../syntax/error.js';
import type { Entry, FileSource, Signature } from '../syntax/files/file-tree.js';
import { isInside } from '../syntax/files/paths.js';
import { scanFile } from '../syntax/files/read.js';
import { digest, runningDigest } from './digest.js';
import type { Graph, Node } from './graph.js';

/** The kinds of input. A read's name ends in its limit, which may change the answer. */
const [LIST, RESOLVE, READ] = ['tree:list', 'tree:resolve', 'tree:read:'];
const ABSENT = 'null';
/** Opening a file costs about as much as reading this many bytes. */
const BYTES_PER_OPEN = 4096;
/** Past this many changed paths, it is quicker to check every signature than to match each path. */
const MOST_PATHS = 20;
/** Several rules read the same small file in a row. */
const RECENT = { files: 256, bytes: 2 ** 16 };

type Content = ReturnType<FileSource['read']>;

/** The files and folders that answers rest on, whether they exist or not. */
export interface PathsRead {
  readonly files: readonly string[];
  readonly folders: readonly string[];
  readonly absent: readonly string[];
}

/** Keeps the answers of a file tree as nodes of the graph, and brings those of earlier revisions up to date. */
export class Inputs {
  private readonly recent = new Map<Node, Content>();

  constructor(
    private readonly graph: Graph,
    public files: FileSource,
  ) {}

  /** The file tree, telling `record` of each input that it is asked for. */
  tree(record: (node: Node) => void): FileSource {
    const input = (kind: string, path: string): Node => {
      const node = this.graph.node(this.graph.kind(kind, true), path);
      record(node);
      return node;
    };
    return {
      list: (folder) => this.list(input(LIST, folder)),
      resolve: (path) => this.resolve(input(RESOLVE, path)),
      read: (file, maxBytes = Number.POSITIVE_INFINITY) => this.read(input(READ + maxBytes, file), maxBytes),
      scan: (file, maxBytes, onPiece) => this.scan(input(READ + maxBytes, file), maxBytes, onPiece),
    };
  }

  /** Afterwards, the node's `changedAt` tells whether its answer is still the same. */
  refresh(node: Node): void {
    if (this.isProved(node)) return;
    const { name } = this.graph.kindOf(node);
    try {
      if (name === LIST) this.list(node);
      else if (name === RESOLVE) this.resolve(node);
      else this.scan(node, Number(name.slice(READ.length)), () => {});
    } catch {
      // The failure is noted as the answer. Whatever needs the input will meet it again.
    }
  }

  /** Without `paths`, anything may have changed. */
  distrust(paths?: readonly string[]): void {
    this.recent.clear();
    const all = paths === undefined || paths.length > MOST_PATHS;
    const { graph } = this;
    for (const node of graph.inputs()) {
      const key = graph.keyOf(node);
      if (
        all ||
        graph.kindOf(node).name === RESOLVE ||
        paths.some((path) => isInside(path, key) || isInside(key, path))
      )
        graph.isTrusted[node] = false;
    }
  }

  pathsRead(): PathsRead {
    const [files, folders, absent] = [new Set<string>(), new Set<string>(), new Set<string>()];
    const { graph } = this;
    for (const node of graph.inputs()) {
      const { name } = graph.kindOf(node);
      if (!graph.isVerified(node) || name === RESOLVE) continue;
      const existing = name === LIST ? folders : files;
      (graph.textOf(node) === ABSENT ? absent : existing).add(graph.keyOf(node));
    }
    return { files: [...files], folders: [...folders], absent: [...absent] };
  }

  private isProved(node: Node): boolean {
    const { graph } = this;
    const signature = graph.signatures[node];
    if (!graph.isTrusted[node] && (signature === undefined || signature !== this.signatureOf(node))) return false;
    graph.isTrusted[node] = true;
    graph.markVerified(node);
    return true;
  }

  private signatureOf(node: Node): Signature | undefined {
    return this.files.signature?.(this.graph.keyOf(node));
  }

  /** Listings are kept whole, since a signature is several times cheaper than opening the folder. */
  private list(node: Node): readonly Entry[] | undefined {
    const { held } = this.graph;
    if (this.isProved(node)) held[node] ??= { value: JSON.parse(this.graph.textOf(node)) ?? undefined };
    else {
      const signature = this.signatureOf(node);
      const value = this.attempt(node, (path) => this.files.list(path));
      // Only once it has listed a folder does the tree know of the symlinks in it, which no signature can vouch for.
      this.note(node, JSON.stringify(value ?? null), signature === this.signatureOf(node) ? signature : undefined);
      held[node] = { value };
    }
    return held[node].value as readonly Entry[] | undefined;
  }

  private resolve(node: Node): string | undefined {
    const target = this.attempt(node, (path) => this.files.resolve(path));
    this.note(node, JSON.stringify(target ?? null), undefined);
    return target;
  }

  private read(node: Node, maxBytes: number): Content {
    if (this.recent.has(node)) return this.recent.get(node);
    const signature = this.signatureOf(node);
    const content = this.attempt(node, (path) => this.files.read(path, maxBytes));
    if (Buffer.isBuffer(content)) this.note(node, digest(content), signature, content.length);
    else this.note(node, content ?? ABSENT, signature);
    if (this.recent.size >= RECENT.files) this.recent.clear();
    if ((content?.length ?? 0) <= RECENT.bytes) this.recent.set(node, content);
    return content;
  }

  /** A reader that gives up early has still relied on the file, so the rest is hashed all the same. */
  private scan(node: Node, maxBytes: number, onPiece: (piece: Buffer) => void): 'read' | 'too-large' | undefined {
    const [signature, content] = [this.signatureOf(node), runningDigest()];
    let bytes = 0;
    let refusal: { cause: unknown } | undefined;
    const pass = (piece: Buffer): void => {
      content.add(piece);
      bytes += piece.length;
      try {
        if (refusal === undefined) onPiece(piece);
      } catch (cause) {
        refusal = { cause };
      }
    };
    const outcome = this.attempt(node, (path) => scanFile(this.files, path, maxBytes, pass));
    this.note(node, outcome === 'read' ? content.finish() : (outcome ?? ABSENT), signature, bytes);
    if (refusal) throw refusal.cause;
    return outcome;
  }

  private attempt<T>(node: Node, ask: (path: string) => T): T {
    try {
      return ask(this.graph.keyOf(node));
    } catch (cause) {
      this.note(node, `failed: ${messageOf(cause)}`, undefined);
      this.graph.isTrusted[node] = false;
      throw cause;
    }
  }

  private note(node: Node, text: string, signature: Signature | undefined, bytes = 0): void {
    const { graph } = this;
    if (text !== graph.textOf(node)) {
      // Two answers in one revision: what was derived in it may rest on either, so it must count as older than both.
      graph.change(node, text, graph.revision + Number(graph.isVerified(node)));
    }
    if (signature !== undefined && signature !== graph.signatures[node]) graph.resignedBytes += BYTES_PER_OPEN + bytes;
    graph.signatures[node] = signature;
    graph.isTrusted[node] = true;
    graph.markVerified(node);
  }
}
