import type { Run } from './run.js';
import { Unrenderable } from './syntax.js';
import { repr, settled } from './text.js';
import { fail, Instance, Uncertain, type Value } from './values.js';

/** Text into which an uncertain value was printed is uncertain too. */
export function uncertaintyOf(run: Run, given: Value): Uncertain | undefined {
  const value = run.known(given);
  if (value instanceof Uncertain) return value;
  const mark = typeof value === 'string' ? run.markIn(value) : undefined;
  return mark && new Uncertain(`#${value}`, mark.origin);
}

/** Whether a value is the same in every run. */
export function isPlain(run: Run, value: Value): boolean {
  return !(
    value instanceof Uncertain ||
    (typeof value === 'string' && run.markIn(value)) ||
    run.holdsPlaceholder(value)
  );
}

function keyOf(run: Run, value: Value): string {
  const uncertain = uncertaintyOf(run, value);
  if (uncertain) return uncertain.key;
  // What can change, or can hold something uncertain, is not the same thing twice.
  const isScalar = (item: Value): boolean => (typeof item !== 'object' || item === null) && !uncertaintyOf(run, item);
  const isNameable = isScalar(value) || (Array.isArray(value) && value.every(isScalar));
  return isNameable ? repr(run, value) : run.fresh('').key;
}

export function defaultOf(value: Value): Value {
  return value instanceof Uncertain && value.fallback ? value.fallback.value : value;
}

/** What is worked out from a placeholder may be printed, but a condition on it takes both branches. */
export function fromPlaceholder(run: Run, name: string, operands: readonly Value[], value: Value): Uncertain {
  const parts = operands.map((one) => (one instanceof Instance ? one.traits.text : keyOf(run, one)));
  return new Uncertain(`${name}#(${parts.join(', ')})`, "a table's full name", { value, of: [] });
}

function applyToPlaceholder(run: Run, name: string, operands: Value[], apply: (operands: Value[]) => Value): Value {
  const value = apply(operands);
  const isPassedOn = value === undefined || typeof value === 'function' || value instanceof Uncertain;
  if (isPassedOn || run.holdsPlaceholder(value)) return value;
  return fromPlaceholder(run, name, operands, value);
}

/** Applies an operation. Where an operand is uncertain so is the result, and its default is made from theirs. */
export function lifted(run: Run, name: string, given: readonly Value[], apply: (operands: Value[]) => Value): Value {
  const operands = given.map((value) => run.known(value));
  if (operands.every((value) => isPlain(run, value))) return apply(operands);
  const uncertain = operands.flatMap((value) => uncertaintyOf(run, value) ?? []);
  const [first] = uncertain;
  if (first === undefined) return applyToPlaceholder(run, name, operands, apply);
  const key = `${name}(${operands.map((value) => keyOf(run, value)).join(', ')})`;
  run.allow(key.length);
  const without = uncertain.find(({ fallback }) => !fallback);
  if (without) return new Uncertain(key, without.origin);
  const of = [...new Set(uncertain.flatMap(({ fallback }) => fallback?.of ?? []))];
  const { depth } = run;
  try {
    const value = settled(run, apply(operands.map(defaultOf)));
    return new Uncertain(key, first.origin, value instanceof Uncertain ? undefined : { value, of });
  } catch (error) {
    // What fails on the default may work on the value that a run is given.
    if (!(error instanceof Unrenderable) || run.isExhausted) throw error;
    run.depth = depth;
    return new Uncertain(key, first.origin);
  }
}

export function isTrue(run: Run, given: Value): boolean {
  if (typeof given === 'boolean') return given;
  const value = run.known(given);
  const uncertain = uncertaintyOf(run, value);
  if (uncertain) {
    const { truth, fallback } = uncertain;
    return run.decide(truth, fallback !== undefined && isTrue(run, fallback.value), fallback);
  }
  if (Array.isArray(value)) return value.length > 0;
  return value instanceof Map ? value.size > 0 : Boolean(value);
}

/** Whether an uncertain value equals another. Once it equals one constant, it equals no other. */
export function decideEqual(
  run: Run,
  uncertain: Uncertain,
  other: Value,
  equals: (a: Value, b: Value) => boolean,
): boolean {
  const { key, fallback } = uncertain;
  if (typeof other === 'boolean' && typeof fallback?.value === 'boolean') return isTrue(run, uncertain) === other;
  const usual = fallback !== undefined && !uncertaintyOf(run, other) && equals(fallback.value, other);
  const answer = run.decide(`${key} == ${keyOf(run, other)}`, usual, fallback);
  if (answer && (typeof other !== 'object' || other === null)) run.learn(uncertain, other);
  return answer;
}

/** A value that must be known, such as the name in a `ref()`. */
export function certain(run: Run, given: Value): Value {
  const value = settled(run, given);
  const uncertain = uncertaintyOf(run, value);
  if (uncertain) throw new Unrenderable(`it depends on ${uncertain.origin}`);
  return value;
}

/** What a loop goes through, as a new list. A var that is not set has the items of its default, or none. */
export function itemsOf(run: Run, given: Value): Value[] {
  const known = run.known(given);
  const value = certain(run, known instanceof Uncertain ? defaultOf(known) || undefined : known);
  if (value === undefined) return [];
  if (value === null || value instanceof Instance || (typeof value !== 'object' && typeof value !== 'string')) {
    return fail('loops over something that is no list');
  }
  const items = value instanceof Map ? [...value.keys()] : [...(value as string | Value[])];
  run.spend(items.length);
  return items;
}
