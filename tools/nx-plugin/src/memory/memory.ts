import { type Derivation, derivationNamed, groupBy, type RememberingRepo, type Repo, splitAtProduct } from '#core';
import type { Observer } from './observer.js';
import { pathOf } from './questions.js';
import type { Fact, Store } from './store.js';

type Recorder = (source: Fact) => void;

/** A derivation's name and key. A product's id does not match. */
const DERIVED_ID = /^([^:/]+):(.*)$/s;

function productId(folder: string): string {
  return `product/${folder}`;
}

/**
 * Reuses derived values while what they were made from is unchanged. Each computation gets a view of the repo of its
 * own, which records the files, products and other values that it asks for. Loaded products are shared between the
 * views, so each is one fact whose sources are all that loading it has read.
 */
export class Memory {
  /** The derived facts that are known to be right in this run. */
  private readonly current = new Set<Fact>();
  private readonly values = new Map<Fact, unknown>();

  constructor(
    private readonly loader: Repo,
    private readonly observer: Observer,
    private readonly store: Store,
  ) {}

  /** The repo, for work that is not itself remembered. */
  open(): Repo {
    return this.view(() => {});
  }

  /** Products are loaded bit by bit, so what the loader has read of each is known only after the work. */
  settleProducts(loaderSaw: ReadonlySet<Fact>): void {
    // With the slash, a product's own folder counts too.
    const folderOf = ({ id }: Fact): string | undefined =>
      splitAtProduct(this.loader.root.productsDir.value, `${pathOf(id)}/`)?.folder;
    for (const [folder, seen] of groupBy(loaderSaw, folderOf)) {
      const product = folder === undefined ? undefined : this.store.facts.get(productId(folder));
      if (product?.sources === undefined || !this.current.has(product)) continue;
      const sources = new Set([...product.sources, ...seen]);
      if (sources.size > product.sources.length) this.settle(product, sources, { changed: false });
    }
  }

  private isUnchangedSince(revision: number, fact: Fact): boolean {
    if (fact.sources === undefined) this.observer.refresh(fact);
    else if (!this.isCurrent(fact) && !this.recompute(fact)) return false;
    return fact.changedAt <= revision;
  }

  /** A kept value may come out as before, which spares all that used it. Returns whether it is now current. */
  private recompute({ id }: Fact): boolean {
    const [, name = '', key = ''] = DERIVED_ID.exec(id) ?? [];
    const derivation = derivationNamed(name);
    if (!derivation?.kept) return false;
    try {
      this.recall(derivation, key, () => {});
      return true;
    } catch {
      // Whatever still needs the value will meet the fault itself.
      return false;
    }
  }

  /** On the way, it brings up to date the sources that it has to look at. */
  private isCurrent(fact: Fact): boolean {
    if (this.current.has(fact)) return true;
    if (!fact.sources?.every((source) => this.isUnchangedSince(fact.computedAt, source))) return false;
    this.current.add(fact);
    return true;
  }

  private settle(fact: Fact, sources: Iterable<Fact>, { changed }: { changed: boolean }): void {
    if (changed) fact.changedAt = this.store.revision;
    fact.computedAt = this.store.revision;
    fact.sources = [...sources];
    this.current.add(fact);
    this.store.unsavedWork += 1 + fact.sources.length;
  }

  private productFact(folder: string): Fact {
    const fact = this.store.factOf(productId(folder));
    if (!this.isCurrent(fact)) this.settle(fact, [], { changed: true });
    return fact;
  }

  private recall<T>(derivation: Derivation<T>, key: string, record: Recorder): T {
    const fact = this.store.factOf(`${derivation.name}:${key}`);
    if (!this.values.has(fact)) {
      const isKept = derivation.kept && this.isCurrent(fact);
      const value = isKept ? JSON.parse(this.store.textOf(fact)).value : this.compute(fact, derivation, key, record);
      this.values.set(fact, value);
    }
    record(fact);
    return this.values.get(fact) as T;
  }

  private compute<T>(fact: Fact, derivation: Derivation<T>, key: string, recordForCaller: Recorder): T {
    const sources = new Set<Fact>();
    let value: T;
    let isFinished = false;
    const record: Recorder = (source) => {
      if (isFinished) throw new Error(`the derived value ${fact.id} reads the repo after it was computed`);
      sources.add(source);
    };
    try {
      value = derivation.compute(this.view(record), key);
    } catch (cause) {
      // The caller may catch it, and then depends on what led to it.
      sources.forEach(recordForCaller);
      throw cause;
    }
    isFinished = true;
    if (derivation.kept) {
      // Where an edit leaves the value as it was, whatever used it is still right.
      const text = JSON.stringify({ value });
      this.settle(fact, sources, { changed: text !== this.store.textOf(fact) });
      fact.content = text;
    } else if (!this.isCurrent(fact)) {
      // Asked only now, since computing has brought its sources up to date.
      this.settle(fact, sources, { changed: true });
    }
    return value;
  }

  private view(record: Recorder): RememberingRepo {
    const { loader } = this;
    const use = (folders: readonly string[]): void => {
      for (const folder of folders) record(this.productFact(folder));
    };
    return {
      root: loader.root,
      registry: loader.registry,
      rootProblems: loader.rootProblems,
      usable: loader.usable,
      folders: loader.folders,
      outputPorts: loader.outputPorts,
      files: this.observer.tree(record),
      get products() {
        use(loader.folders);
        return loader.products;
      },
      product: (folder) => {
        use([folder]);
        return loader.product(folder);
      },
      portReadBy: (reader, name) => {
        use(loader.outputPorts.get(name) ?? []);
        return loader.portReadBy(reader, name);
      },
      recall: (derivation, key) => this.recall(derivation, key, record),
    };
  }
}
