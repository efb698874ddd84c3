import { equals, isOpaque, order } from './operators.js';
import type { Run } from './run.js';
import { settled } from './text.js';
import { type Method, TEXT_METHODS, taking } from './text-methods.js';
import { certain, defaultOf, isTrue, itemsOf, lifted } from './uncertainty.js';
import { asInteger, type Dict, fail, Instance, type Named, tuple, Uncertain, type Value } from './values.js';

export function keyFrom(run: Run, given: Value): Value {
  const key = certain(run, given);
  return Array.isArray(key) || key instanceof Map ? fail('uses a list or a dict as a key') : key;
}

export function pairsOf(dict: Dict): Value[][] {
  return [...dict].map((pair) => tuple(pair));
}

/** What Python's `dict()` makes of its arguments. */
export function dictOf(run: Run, [given]: readonly Value[], named: Named): Dict {
  const first = certain(run, given);
  const pairs = first instanceof Map ? [...first] : itemsOf(run, first).map((pair) => itemsOf(run, pair));
  run.spend(pairs.length);
  return new Map([...pairs, ...named].map(([key, value]) => [keyFrom(run, key), value]));
}

function placeOf(run: Run, list: readonly Value[], item: Value): number {
  const index = list.findIndex((other) => equals(run, item, other));
  return index < 0 ? fail('looks for an item that a list does not have') : index;
}

/** A method that changes its list, and returns `None`. */
function changing(
  names: readonly string[],
  apply: (run: Run, list: Value[], ...args: Value[]) => unknown,
): Method<Value[]> {
  return taking(names, (run, list, ...args) => {
    if (Object.isFrozen(list)) fail('changes a tuple');
    apply(run, list, ...args);
    return null;
  });
}

const LIST_METHODS = new Map<string, Method<Value[]>>(
  Object.entries({
    append: changing(['item'], (_run, list, item) => list.push(item)),
    extend: changing(['items'], (run, list, items) => itemsOf(run, items).map((item) => list.push(item))),
    insert: changing(['index', 'item'], (run, list, index, item) =>
      list.splice(asInteger(certain(run, index)), 0, item),
    ),
    remove: changing(['item'], (run, list, item) => list.splice(placeOf(run, list, item), 1)),
    reverse: changing([], (_run, list) => list.reverse()),
    sort: changing(['reverse'], (run, list, reverse) =>
      list.sort((a, b) => order(run, a, b) * (isTrue(run, reverse) ? -1 : 1)),
    ),
    pop: taking(['index'], (run, list, index = -1n) =>
      Object.isFrozen(list) ? fail('changes a tuple') : list.splice(asInteger(certain(run, index)), 1)[0],
    ),
    copy: taking([], (run, list) => itemsOf(run, list)),
    index: taking(['item'], (run, list, item) => BigInt(placeOf(run, list, item))),
    count: taking(['item'], (run, list, item) => BigInt(list.filter((other) => equals(run, item, other)).length)),
  } satisfies Record<string, Method<Value[]>>),
);

/** The key of a dict that a value is. An uncertain one may be each of them, or none. */
function keyIn(run: Run, dict: Dict, key: Value): Value {
  if (!(key instanceof Uncertain) && !isOpaque(run, key)) return keyFrom(run, key);
  return [...dict.keys()].find((other) => equals(run, key, other));
}

const DICT_METHODS = new Map<string, Method<Dict>>(
  Object.entries({
    get: taking(['key', 'default'], (run, dict, given, otherwise = null) => {
      const key = keyIn(run, dict, given);
      return dict.has(key) ? dict.get(key) : otherwise;
    }),
    keys: taking([], (run, dict) => itemsOf(run, dict)),
    values: taking([], (run, dict) => itemsOf(run, [...dict.values()])),
    items: taking([], (run, dict) => itemsOf(run, pairsOf(dict))),
    copy: (run, dict, _args, named) => dictOf(run, [dict], named),
    update: (run, dict, args, named) => {
      for (const [key, value] of dictOf(run, args, named)) dict.set(key, value);
      return null;
    },
    setdefault: taking(['key', 'default'], (run, dict, given, value = null) => {
      const key = keyFrom(run, given);
      if (!dict.has(key)) dict.set(key, value);
      return dict.get(key);
    }),
    pop: taking(['key', 'default'], (run, dict, given, otherwise) => {
      const key = keyFrom(run, given);
      const value = dict.has(key) ? dict.get(key) : otherwise;
      dict.delete(key);
      return value;
    }),
  } satisfies Record<string, Method<Dict>>),
);

const CHANGES = /^(append|extend|insert|remove|reverse|sort|pop|update|setdefault)$/;

function bound<T>(run: Run, method: Method<T> | undefined, self: T): Value {
  return method && ((args, named) => method(run, self, args, named));
}

function methodOf(run: Run, self: Value, name: string): Value {
  if (Array.isArray(self)) return bound(run, LIST_METHODS.get(name), self);
  if (self instanceof Map) return bound(run, DICT_METHODS.get(name), self);
  const method = typeof self === 'string' ? TEXT_METHODS.get(name) : undefined;
  if (typeof self !== 'string' || method === undefined) return undefined;
  return (args, named) => {
    run.allow(self.length);
    if (name === 'format' || name === 'join') return method(run, self, args, named);
    // A var that is handed to a method of known text is used as a value.
    const values = args.map((value) => defaultOf(run.known(value)));
    return lifted(run, name, [self, ...values], ([, ...rest]) => method(run, self, rest, named));
  };
}

function memberOf(run: Run, self: Value, name: string): Value {
  if (self === undefined) fail(`reads ${name} of something that is not defined`);
  if (self instanceof Instance) return self.get(name);
  return methodOf(run, self, name) ?? (self instanceof Map ? self.get(name) : undefined);
}

export function attribute(run: Run, given: Value, name: string): Value {
  if (given instanceof Instance || given instanceof Map) return memberOf(run, given, name);
  // What was decided about a default would not hold once it is changed, so from here on it is the value.
  if (given instanceof Uncertain && CHANGES.test(name) && given.fallback && run.known(given) === given) {
    run.learn(given, given.fallback.value);
  }
  return lifted(run, `.${name}`, [given], ([self]) => memberOf(run, self, name));
}

export function item(run: Run, given: Value, givenKey: Value): Value {
  const container = run.known(given);
  if (container instanceof Map) return container.get(keyIn(run, container, givenKey));
  return lifted(run, '[]', [container, givenKey], ([self, key]) => {
    if (self instanceof Map) return self.get(keyFrom(run, key));
    if (typeof key === 'string' || self === undefined) return attribute(run, self, String(key));
    const isSequence = typeof self === 'string' || Array.isArray(self);
    return isSequence && (typeof key === 'bigint' || typeof key === 'boolean') ? self.at(Number(key)) : undefined;
  });
}

export function slice(run: Run, given: Value, bounds: readonly Value[]): Value {
  return lifted(run, '[:]', [given, ...bounds], ([self, ...limits]) => {
    const items = self instanceof Map ? fail('slices a dict') : itemsOf(run, self);
    const [start, stop, step = 1] = limits.map((limit) =>
      limit === null ? undefined : asInteger(settled(run, limit)),
    );
    if (step === 0) fail('slices with a step of zero');
    const mirrored = (index: number | undefined): number | undefined => (index === undefined ? index : -1 - index);
    const range = step > 0 ? items.slice(start, stop) : items.reverse().slice(mirrored(start), mirrored(stop));
    const picked = range.filter((_item, index) => index % step === 0);
    if (typeof self === 'string') return picked.join('');
    return Object.isFrozen(self) ? tuple(picked) : picked;
  });
}
