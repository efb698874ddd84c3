import { randomUUID } from 'node:crypto';
import { type Derivation, groupBy, type RememberingRepo, type Repo } from '#core';
import { digest, digestOfJson } from '../digest.js';
import { type Observation, type Observer, questionOf } from './observer.js';
import type { Entry } from './store.js';

/** What one computation looked at. */
class Trace {
  readonly observations = new Map<string, Observation>();
  readonly uses = new Map<string, string>();
  finished = false;

  constructor(private readonly id: string) {}

  saw(observation: Observation): void {
    this.assertOpen();
    this.observations.set(questionAndAnswer(observation), observation);
  }

  used(id: string, version: string): void {
    this.assertOpen();
    this.uses.set(id, version);
  }

  private assertOpen(): void {
    if (this.finished) throw new Error(`the derived value "${this.id}" reads the repo after it was computed`);
  }
}

/**
 * Reuses derived values while what they were made from is unchanged. Each computation gets a view of the repo of its
 * own, which records the files, products and other values that it asks for. The loaded products are shared, so each
 * has one entry for all that loading it has read.
 */
export class Memory {
  /** Whether `entries` has work that is worth storing. */
  grown = false;
  private readonly current = new Set<string>();
  private readonly values = new Map<string, unknown>();

  constructor(
    private readonly repo: Repo,
    private readonly observer: Observer,
    private readonly entries: Map<string, Entry>,
  ) {}

  /** The repo for work that is not itself remembered. */
  open(): Repo {
    return this.view(undefined);
  }

  /** Ends the run: products are loaded bit by bit, so only now is it known what the loader has read of each. */
  close(loaderSaw: readonly Observation[]): void {
    const productsDir = this.repo.root.productsDir.value;
    const prefix = productsDir === '.' ? '' : `${productsDir}/`;
    const inProducts = loaderSaw.filter(([, path]) => path.startsWith(prefix));
    const folderOf = ([, path]: Observation): string => path.slice(prefix.length).split('/', 1)[0] ?? '';
    for (const [folder, observations] of groupBy(new Set(inProducts), folderOf)) {
      const id = productId(folder);
      const entry = this.current.has(id) ? this.entries.get(id) : undefined;
      if (entry === undefined) continue;
      const known = new Set(entry.observations.map(questionAndAnswer));
      for (const observation of observations) {
        const key = questionAndAnswer(observation);
        if (known.has(key)) continue;
        known.add(key);
        entry.observations.push(observation);
        this.grown = true;
      }
    }
  }

  /** The entry, if it is still right. */
  private verified(id: string): Entry | undefined {
    const entry = this.entries.get(id);
    if (entry === undefined || this.current.has(id)) return entry;
    const holds =
      entry.observations.every((observation) => this.observer.holds(observation)) &&
      entry.uses.every(([used, version]) => this.verified(used)?.version === version);
    if (!holds) return undefined;
    this.current.add(id);
    return entry;
  }

  private keep(id: string, entry: Entry): Entry {
    this.grown ||= !this.current.has(id);
    this.entries.set(id, entry);
    this.current.add(id);
    return entry;
  }

  private useProduct(trace: Trace | undefined, folder: string): void {
    const id = productId(folder);
    trace?.used(
      id,
      (this.verified(id) ?? this.keep(id, { version: randomUUID(), observations: [], uses: [] })).version,
    );
  }

  private recall<T>(caller: Trace | undefined, derivation: Derivation<T>, key: string): T {
    const id = `${derivation.name} ${key}`;
    let entry = this.verified(id);
    if (entry === undefined || !this.values.has(id)) {
      if (entry?.value === undefined) entry = this.compute(caller, derivation, key, id);
      else this.values.set(id, JSON.parse(entry.value).value);
    }
    caller?.used(id, entry.version);
    return this.values.get(id) as T;
  }

  private compute<T>(caller: Trace | undefined, derivation: Derivation<T>, key: string, id: string): Entry {
    const trace = new Trace(id);
    try {
      this.values.set(id, derivation.compute(this.view(trace), key));
    } catch (cause) {
      // The caller may catch it, and then depends on what led to it.
      for (const observation of trace.observations.values()) caller?.saw(observation);
      for (const [used, version] of trace.uses) caller?.used(used, version);
      throw cause;
    }
    trace.finished = true;
    const sources = { observations: [...trace.observations.values()], uses: [...trace.uses] };
    if (!derivation.kept) {
      return this.keep(id, { ...sources, version: digestOfJson([[...trace.observations.keys()], sources.uses]) });
    }
    // Versioned by its value: where an edit leaves that as it was, whatever used it is still right.
    const value = JSON.stringify({ value: this.values.get(id) });
    return this.keep(id, { ...sources, version: digest(value), value });
  }

  private view(trace: Trace | undefined): RememberingRepo {
    const { repo } = this;
    const use = (folders: readonly string[]): void => {
      for (const folder of folders) this.useProduct(trace, folder);
    };
    return {
      root: repo.root,
      registry: repo.registry,
      rootProblems: repo.rootProblems,
      usable: repo.usable,
      folders: repo.folders,
      outputPorts: repo.outputPorts,
      files: this.observer.tree((observation) => trace?.saw(observation)),
      get products() {
        use(repo.folders);
        return repo.products;
      },
      product: (folder) => {
        use([folder]);
        return repo.product(folder);
      },
      portReadBy: (reader, name) => {
        use(repo.outputPorts.get(name) ?? []);
        return repo.portReadBy(reader, name);
      },
      recall: (derivation, key) => this.recall(trace, derivation, key),
    };
  }
}

function productId(folder: string): string {
  return `product/${folder}`;
}

/** A file that changes during a run has two answers. Both are kept, so that the entry never holds again. */
function questionAndAnswer(observation: Observation): string {
  return `${questionOf(observation)} ${observation[2]}`;
}
