import type { FileTree } from '../syntax/files/file-tree.js';
import type { Graph, Node } from './graph.js';
import { Inputs } from './inputs.js';

/** A value worked out from files and other values, all of which `compute` must reach through its context. */
export interface Derivation<Context, T> {
  readonly name: string;
  /** Whether the value is plain JSON, to be kept between runs. If it comes out as before, all that used it is spared. */
  readonly kept: boolean;
  /** For a value that rests on more than files: it is computed in every revision, and changes when this text does. */
  fingerprint?(value: T): string;
  compute(context: Context, key: string): T;
}

/** Reads on behalf of one computation, so that the engine learns what that computation depends on. */
export interface Tracker<Context> {
  readonly files: FileTree;
  get<T>(derivation: Derivation<Context, T>, key: string): T;
}

export interface Domain<Context> {
  contextOf(tracker: Tracker<Context>): Context;
  /** A stored graph knows derivations by name only. */
  derivationNamed(name: string): Derivation<Context, unknown> | undefined;
}

type Recorder = (dependency: Node) => void;

class RecordingTracker<Context> implements Tracker<Context> {
  /** Most computations read no file. */
  private tree: FileTree | undefined;

  constructor(
    private readonly engine: Engine<Context>,
    private readonly record: Recorder,
  ) {}

  get files(): FileTree {
    this.tree ??= this.engine.inputs.tree(this.record);
    return this.tree;
  }

  get<T>(derivation: Derivation<Context, T>, key: string): T {
    return this.engine.get(derivation, key, this.record);
  }
}

/** Reuses each derived value for as long as nothing that it read has changed. */
export class Engine<Context> {
  readonly inputs: Inputs;

  constructor(
    private readonly graph: Graph,
    files: FileTree,
    private readonly domain: Domain<Context>,
  ) {
    this.inputs = new Inputs(graph, files);
  }

  /** A context for work that is not itself a derived value. */
  open(): Context {
    return this.contextFor(() => {});
  }

  /** Starts a revision in which these paths, or any, may have changed. */
  changed(paths?: readonly string[]): void {
    this.graph.advance();
    this.inputs.distrust(paths);
  }

  private contextFor(record: Recorder): Context {
    return this.domain.contextOf(new RecordingTracker(this, record));
  }

  get<T>(derivation: Derivation<Context, T>, key: string, record: Recorder): T {
    const { graph } = this;
    const node = graph.node(graph.kind(derivation.name, false), key);
    if (graph.isBusy[node]) throw new Error(`the derived value ${derivation.name}(${key}) depends on itself`);
    const isCurrent = this.verify(node);
    if (isCurrent && derivation.kept) graph.held[node] ??= JSON.parse(graph.textOf(node));
    if (!isCurrent || graph.held[node] === undefined) this.compute(node, derivation, record);
    record(node);
    return graph.held[node]?.value as T;
  }

  /** Whether a derived value still holds. On the way, it brings up to date the dependencies that it has to look at. */
  private verify(node: Node): boolean {
    const { graph } = this;
    if (graph.isVerified(node)) return true;
    const dependencies = graph.dependenciesOf(node);
    if (dependencies === undefined) return false;
    graph.isBusy[node] = true;
    try {
      for (const dependency of dependencies) {
        if (this.refresh(dependency) && graph.changedAt(dependency) <= graph.verifiedAt(node)) continue;
        graph.setDependencies(node, undefined);
        return false;
      }
    } finally {
      graph.isBusy[node] = false;
    }
    graph.markVerified(node);
    return true;
  }

  /** Whether the node could be brought up to date. A value is computed here only if it may come out as before. */
  private refresh(node: Node): boolean {
    const { graph } = this;
    if (graph.isVerified(node)) return true;
    const { name, isInput } = graph.kindOf(node);
    if (isInput) {
      this.inputs.refresh(node);
      return true;
    }
    if (graph.isBusy[node]) return false;
    if (this.verify(node)) return true;
    const derivation = this.domain.derivationNamed(name);
    if (!derivation?.kept && !derivation?.fingerprint) return false;
    try {
      this.compute(node, derivation, () => {});
      return true;
    } catch {
      // Whatever still needs the value will meet the fault itself.
      return false;
    }
  }

  private compute<T>(node: Node, derivation: Derivation<Context, T>, recordForCaller: Recorder): void {
    const { graph } = this;
    // A value that is not kept may hold, and yet be missing in this process. Those who used it stay right.
    const isRestored = graph.isVerified(node);
    const dependencies = new Set(isRestored ? graph.dependenciesOf(node) : undefined);
    // Recording goes on after `compute` returns, since a value such as a product reads its files on first use.
    const context = this.contextFor((dependency) => void dependencies.add(dependency));
    let value: T;
    graph.isBusy[node] = true;
    try {
      value = derivation.compute(context, graph.keyOf(node));
    } catch (cause) {
      // The caller may catch it, and then depends on what led to it.
      dependencies.forEach(recordForCaller);
      throw cause;
    } finally {
      graph.isBusy[node] = false;
    }
    const text = derivation.kept ? JSON.stringify({ value }) : derivation.fingerprint?.(value);
    const isSame = text === undefined ? isRestored : text === graph.textOf(node);
    if (!isSame) graph.change(node, text ?? '');
    if (!isSame || graph.held[node] === undefined) graph.held[node] = { value };
    graph.setDependencies(
      node,
      derivation.fingerprint ? undefined : derivation.kept ? [...dependencies] : dependencies,
    );
    graph.markVerified(node);
    if (derivation.kept) graph.valuesComputed += 1;
  }
}
