/** Computes on the first call, and remembers. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined;
  return () => {
    result ??= { value: compute() };
    return result.value;
  };
}

interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** Computes once for each key. */
export function memoize<K, V>(compute: (key: K) => V, results: Store<K, V> = new Map()): (key: K) => V {
  return (key) => {
    if (!results.has(key)) results.set(key, compute(key));
    return results.get(key) as V;
  };
}

/** Computes once for each object, and forgets it with the object. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoize(compute, new WeakMap());
}
