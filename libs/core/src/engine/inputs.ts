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
      const node = this.graph.kind(kind, true).node(path);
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
    const { name } = node.kind;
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
    for (const node of this.graph.inputs()) {
      const { key, kind } = node;
      if (all || kind.name === RESOLVE || paths.some((path) => isInside(path, key) || isInside(key, path)))
        node.isTrusted = false;
    }
  }

  pathsRead(): PathsRead {
    const [files, folders, absent] = [new Set<string>(), new Set<string>(), new Set<string>()];
    for (const node of this.graph.inputs()) {
      if (node.verifiedAt !== this.graph.revision || node.kind.name === RESOLVE) continue;
      const existing = node.kind.name === LIST ? folders : files;
      (this.graph.textOf(node) === ABSENT ? absent : existing).add(node.key);
    }
    return { files: [...files], folders: [...folders], absent: [...absent] };
  }

  private isProved(node: Node): boolean {
    if (!node.isTrusted && (node.signature === undefined || node.signature !== this.files.signature?.(node.key)))
      return false;
    node.isTrusted = true;
    node.verifiedAt = this.graph.revision;
    return true;
  }

  /** Listings are kept whole, since a signature is several times cheaper than opening the folder. */
  private list(node: Node): readonly Entry[] | undefined {
    if (this.isProved(node)) node.held ??= { value: JSON.parse(this.graph.textOf(node)) ?? undefined };
    else {
      const signature = this.files.signature?.(node.key);
      const value = this.attempt(node, () => this.files.list(node.key));
      // Only once it has listed a folder does the tree know of the symlinks in it, which no signature can vouch for.
      this.note(
        node,
        JSON.stringify(value ?? null),
        signature === this.files.signature?.(node.key) ? signature : undefined,
      );
      node.held = { value };
    }
    return node.held.value as readonly Entry[] | undefined;
  }

  private resolve(node: Node): string | undefined {
    const target = this.attempt(node, () => this.files.resolve(node.key));
    this.note(node, JSON.stringify(target ?? null), undefined);
    return target;
  }

  private read(node: Node, maxBytes: number): Content {
    if (this.recent.has(node)) return this.recent.get(node);
    const signature = this.files.signature?.(node.key);
    const content = this.attempt(node, () => this.files.read(node.key, maxBytes));
    if (Buffer.isBuffer(content)) this.note(node, digest(content), signature, content.length);
    else this.note(node, content ?? ABSENT, signature);
    if (this.recent.size >= RECENT.files) this.recent.clear();
    if ((content?.length ?? 0) <= RECENT.bytes) this.recent.set(node, content);
    return content;
  }

  /** A reader that gives up early has still relied on the file, so the rest is hashed all the same. */
  private scan(node: Node, maxBytes: number, onPiece: (piece: Buffer) => void): 'read' | 'too-large' | undefined {
    const [signature, content] = [this.files.signature?.(node.key), runningDigest()];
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
    const outcome = this.attempt(node, () => scanFile(this.files, node.key, maxBytes, pass));
    this.note(node, outcome === 'read' ? content.finish() : (outcome ?? ABSENT), signature, bytes);
    if (refusal) throw refusal.cause;
    return outcome;
  }

  private attempt<T>(node: Node, ask: () => T): T {
    try {
      return ask();
    } catch (cause) {
      this.note(node, `failed: ${messageOf(cause)}`, undefined);
      node.isTrusted = false;
      throw cause;
    }
  }

  private note(node: Node, text: string, signature: Signature | undefined, bytes = 0): void {
    const { graph } = this;
    if (text !== graph.textOf(node)) {
      // Two answers in one revision: what was derived in it may rest on either, so it must count as older than both.
      node.changedAt = graph.revision + Number(node.verifiedAt === graph.revision);
      node.setText(text);
    }
    if (signature !== undefined && signature !== node.signature) graph.resignedBytes += BYTES_PER_OPEN + bytes;
    node.signature = signature;
    node.isTrusted = true;
    node.verifiedAt = graph.revision;
  }
}
