import type { Product } from './product.js';
import type { Repo } from './repo.js';

/**
 * A value worked out from a repo. `compute` must reach files, products and other derived values only through the repo
 * that it is handed: that is how a cache learns what the value depends on.
 */
export interface Derivation<T> {
  readonly name: string;
  /** Whether the value is plain JSON, to be kept between runs. */
  readonly kept: boolean;
  compute(repo: Repo, key: string): T;
}

/** A repo that keeps derived values for as long as what they were made from is unchanged. */
export interface RememberingRepo extends Repo {
  recall<T>(derivation: Derivation<T>, key: string): T;
}

function isRemembering(repo: Repo): repo is RememberingRepo {
  return 'recall' in repo;
}

const DEFINED = new Map<string, Derivation<unknown>>();

/** For a cache that has only stored the name. */
export function derivationNamed(name: string): Derivation<unknown> | undefined {
  return DEFINED.get(name);
}

function derived<T>(derivation: Derivation<T>): (repo: Repo, key?: string) => T {
  DEFINED.set(derivation.name, derivation);
  const byRepo = new WeakMap<Repo, Map<string, T>>();
  return (repo, key = '') => {
    if (isRemembering(repo)) return repo.recall(derivation, key);
    const values = byRepo.get(repo) ?? new Map<string, T>();
    byRepo.set(repo, values);
    if (!values.has(key)) values.set(key, derivation.compute(repo, key));
    return values.get(key) as T;
  };
}

/** Computed once for each repo and key. The value may be anything, such as an index. */
export function perRepo<T>(name: string, compute: Derivation<T>['compute']): (repo: Repo, key?: string) => T {
  return derived({ name, kept: false, compute });
}

/** Like `perRepo`, for plain JSON that is worth keeping between runs. The key is usually a product's folder. */
export function remembered<T>(name: string, compute: Derivation<T>['compute']): (repo: Repo, key?: string) => T {
  return derived({ name, kept: true, compute });
}

/** A remembered list for each product, asked for by folder. It is empty where there is no such product. */
export function perProduct<T>(
  name: string,
  compute: (repo: Repo, product: Product) => readonly T[],
): (repo: Repo, folder: string) => readonly T[] {
  return remembered(name, (repo, folder) => {
    const product = repo.product(folder);
    return product === undefined ? [] : compute(repo, product);
  });
}
