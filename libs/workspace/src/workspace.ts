import { randomUUID } from 'node:crypto';
import {
  DependencyGraph,
  type Engine,
  type FileSource,
  liveDiskTree,
  loadRepo,
  overlay,
  type PathsRead,
  type Repo,
  repoEngine,
  withSteadyListings,
} from '#core';
import { integrationsFor } from '#integrations';
import { CacheFile } from './cache-file.js';
import { codeOf } from './code.js';
import { Snapshot } from './snapshot.js';

export interface WorkspaceOptions {
  /** The files as they are at each call; by default those on disk. Plugins are always loaded from disk. */
  readonly files?: FileSource | undefined;
  /** Where results are kept between runs. Without it, no cache is read or written. */
  readonly cacheDir?: string | undefined;
  /** Whether to keep results from one change to the next even without a cache, which takes time to record. */
  readonly resident?: boolean | undefined;
  /** The environment whose settings apply. */
  readonly environment?: string | undefined;
}

/** A repo over time: it is told of changes, and hands out snapshots. */
export class Workspace {
  private readonly base: FileSource;
  private readonly cache: CacheFile | undefined;
  private readonly incremental: { readonly graph: DependencyGraph; readonly engine: Engine<Repo> } | undefined;
  private unsaved: ReadonlyMap<string, string> = new Map();
  private current: Snapshot | undefined;

  constructor(
    readonly rootDir: string,
    private readonly options: WorkspaceOptions,
  ) {
    const { files, cacheDir, resident, environment } = options;
    this.base = files ?? liveDiskTree(rootDir);
    this.cache = cacheDir === undefined ? undefined : new CacheFile(rootDir, cacheDir, environment);
    if (this.cache === undefined && !resident) return;
    const graph = this.cache?.load() ?? new DependencyGraph();
    const engine = repoEngine(graph, this.base, {
      integrations: integrationsFor(rootDir),
      environment,
      codeOf: (plugins) => {
        const code = codeOf(rootDir, plugins);
        // What this process runs is then not what is on disk, so its results must match no other's.
        return code.isLoaded ? code.digest : randomUUID();
      },
    });
    this.incremental = { graph, engine };
  }

  /** It grows whenever an answer needs a value that neither the cache nor an earlier snapshot has. */
  get valuesComputed(): number {
    return this.incremental?.graph.valuesComputed ?? 0;
  }

  snapshot(): Snapshot {
    this.current ??= new Snapshot(this.rootDir, this.incremental?.engine.open() ?? this.loadAfresh());
    return this.current;
  }

  /** Takes the files or folders that changed, from the repo's root. Without them, every file is checked. */
  changed(paths?: readonly string[]): void {
    this.current = undefined;
    this.incremental?.engine.changed(paths);
  }

  /** Shows these texts in place of the files, which need not exist. They replace those of an earlier call. */
  overlay(texts: ReadonlyMap<string, string>): void {
    const touched = [...this.unsaved.keys(), ...texts.keys()];
    this.unsaved = new Map(texts);
    if (this.incremental) this.incremental.engine.inputs.files = this.files();
    this.changed(touched);
  }

  /** All that the snapshot's answers so far rest on, be they computed or cached. It takes `resident` or a cache. */
  pathsRead(): PathsRead {
    if (this.incremental === undefined) throw new Error('this workspace does not record what it reads');
    return this.incremental.engine.inputs.pathsRead();
  }

  /** Writes what is new to the cache, if there is one and it can be written. */
  save(): void {
    if (this.incremental) this.cache?.save(this.incremental.graph);
  }

  private files(): FileSource {
    return this.unsaved.size > 0 ? overlay(this.base, this.unsaved) : this.base;
  }

  private loadAfresh(): Repo {
    return loadRepo(withSteadyListings(this.files()), integrationsFor(this.rootDir), this.options.environment);
  }
}

export function openWorkspace(rootDir: string, options: WorkspaceOptions = {}): Workspace {
  return new Workspace(rootDir, options);
}
