import type { Derivation as AnyDerivation, Tracker } from '../engine/engine.js';
import { memoize, memoizeWeakly } from '../syntax/lazy.js';
import type { Product } from './product.js';
import type { Repo } from './repo.js';

export type Derivation<T> = AnyDerivation<Repo, T>;

/** A repo that keeps derived values by itself. */
export interface RememberingRepo extends Repo {
  recall<T>(derivation: Derivation<T>, key: string): T;
}

export const TRACKER = Symbol('tracker');

/** With a tracker, an engine answers for the repo's derived values. Without one, the repo computes each value once. */
export interface TrackedRepo extends Repo {
  readonly [TRACKER]?: Tracker<Repo> | undefined;
}

type Compute<T> = (repo: Repo, key: string) => T;
type DerivedValue<T> = (repo: Repo, key?: string) => T;

const DEFINED = new Map<string, Derivation<unknown>>();

export function derivationNamed(name: string): Derivation<unknown> | undefined {
  return DEFINED.get(name);
}

function derived<T>(derivation: Derivation<T>): DerivedValue<T> {
  if (DEFINED.has(derivation.name)) throw new Error(`two derived values are named ${derivation.name}`);
  DEFINED.set(derivation.name, derivation);
  const valuesOf = memoizeWeakly((repo: Repo) => memoize((key: string) => derivation.compute(repo, key)));
  return (repo, key = '') => {
    const tracker = (repo as TrackedRepo)[TRACKER];
    if (tracker) return tracker.get(derivation, key);
    if ('recall' in repo) return (repo as RememberingRepo).recall(derivation, key);
    return valuesOf(repo)(key);
  };
}

/**
 * A value that is computed once for each key, and held in memory. It may be anything, such as an index.
 * `compute` must reach files, products and other derived values only through the repo that it is handed: that is how
 * the engine learns what the value depends on.
 */
export function perRepo<T>(name: string, compute: Compute<T>): DerivedValue<T> {
  return derived({ name, kept: false, compute });
}

/**
 * Like `perRepo`, for plain JSON, which the cache keeps. Where an edit leaves the JSON as it was, nothing that used
 * the value is computed again. The key is usually a product's folder.
 */
export function remembered<T>(name: string, compute: Compute<T>): DerivedValue<T> {
  return derived({ name, kept: true, compute });
}

/**
 * A cheap value that is no plain JSON, and so is computed in every run. While its fingerprint stays the same, nothing
 * that used the value is computed again.
 */
export function fingerprinted<T>(
  name: string,
  compute: Compute<T>,
  fingerprint: (value: T) => string,
): DerivedValue<T> {
  return derived({ name, kept: false, compute, fingerprint });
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
