import { Unrenderable } from './syntax.js';

/** Python's values. An `int` is a bigint, a `float` a number, a tuple a frozen array, and Jinja's undefined `undefined`. */
export type Value =
  undefined | null | boolean | bigint | number | string | Value[] | Dict | Callable | Instance | Uncertain;

export type Dict = Map<Value, Value>;
export type Named = ReadonlyMap<string, Value>;
export type Callable = (args: readonly Value[], named: Named) => Value;

export const NO_NAMED: Named = new Map();

/** An object with attributes, such as a relation or a loop. */
export class Instance {
  constructor(
    readonly get: (name: string) => Value,
    readonly traits: {
      readonly text?: string;
      readonly isMapping?: true;
      readonly call?: Callable;
      readonly set?: (name: string, value: Value) => void;
    } = {},
  ) {}
}

/** The default of a var that the project does not set, or what is made from such defaults. */
export interface Fallback {
  readonly value: Value;
  /** The keys of those vars. */
  readonly of: readonly string[];
}

/** A value that differs from run to run. A condition on it takes both branches. */
export class Uncertain {
  constructor(
    /** Equal keys stand for equal values. */
    readonly key: string,
    /** What it is or is made from, such as `target.name`. */
    readonly origin: string,
    readonly fallback?: Fallback,
    /** The question of whether it is true, which values that differ may share. */
    readonly truth = key,
  ) {}
}

export function fail(what: string): never {
  throw new Unrenderable(`its Jinja ${what}`);
}

export function tuple(items: Value[]): Value[] {
  Object.freeze(items);
  return items;
}

export function isNumeric(value: Value): value is bigint | number | boolean {
  return typeof value === 'bigint' || typeof value === 'number' || typeof value === 'boolean';
}

export function asText(value: Value): string {
  return typeof value === 'string' ? value : fail('has something else where text is needed');
}

export function asInteger(value: Value): number {
  return typeof value === 'bigint' || typeof value === 'boolean'
    ? Number(value)
    : fail('has something else where a whole number is needed');
}

export function asDict(value: Value): Dict {
  return value instanceof Map ? value : fail('has something else where a dict is needed');
}

/** Binds a call's arguments to these names. Any other argument would change the result in a way that is not known. */
export function bind(names: readonly string[], args: readonly Value[], named: Named): Value[] {
  if (args.length > names.length || (named.size > 0 && [...named.keys()].some((name) => !names.includes(name)))) {
    fail('passes an argument that is not understood');
  }
  return names.map((name, index) => (index < args.length ? args[index] : named.get(name)));
}

export function fromJson(json: unknown): Value {
  if (typeof json === 'number') return Number.isInteger(json) ? BigInt(json) : json;
  if (typeof json === 'string' || typeof json === 'boolean') return json;
  if (Array.isArray(json)) return json.map(fromJson);
  if (typeof json !== 'object' || json === null) return null;
  return new Map(Object.entries(json).map(([key, value]) => [key, fromJson(value)]));
}
