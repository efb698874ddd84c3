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
    const known = results.get(key);
    if (known !== undefined || results.has(key)) return known as V;
    const result = compute(key);
    results.set(key, result);
    return result;
  };
}

/** Computes once for each object, and forgets it with the object. */
export function memoizeWeakly<K extends object, V>(compute: (key: K) => V): (key: K) => V {
  return memoize(compute, new WeakMap());
}
