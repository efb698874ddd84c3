import { binary, compare, equals } from './operators.js';
import type { Run } from './run.js';
import { settled } from './text.js';
import { isTrue, lifted, uncertaintyOf } from './uncertainty.js';
import { fail, Instance, isNumeric, Uncertain, type Value } from './values.js';

function isSequence(value: Value): boolean {
  return value === undefined || typeof value === 'string' || Array.isArray(value) || value instanceof Map;
}

const TYPES = new Map<string, (value: Value) => boolean>(
  Object.entries({
    string: (value) => typeof value === 'string',
    number: isNumeric,
    integer: (value) => typeof value === 'bigint',
    float: (value) => typeof value === 'number',
    boolean: (value) => typeof value === 'boolean',
    mapping: (value) => value instanceof Map || (value instanceof Instance && value.traits.isMapping === true),
    iterable: isSequence,
    sequence: isSequence,
    callable: (value) => typeof value === 'function' || (value instanceof Instance && value.traits.call !== undefined),
  } satisfies Record<string, (value: Value) => boolean>),
);

const COMPARISONS = new Map(
  Object.entries({
    '==': ['eq', 'equalto'],
    '!=': ['ne'],
    '<': ['lt', 'lessthan'],
    '<=': ['le'],
    '>': ['gt', 'greaterthan'],
    '>=': ['ge'],
    in: [],
  }).flatMap(([operator, names]) => [operator, ...names].map((name) => [name, operator] as const)),
);

/** The keys of members and items of an uncertain value, and of values of which nothing is known. */
const MAY_BE_ABSENT = /^([.[#]|\|(first|last|min|max|attr)\()/;

/** Jinja's `value is name(other)`. */
export function passes(run: Run, name: string, given: Value, other: Value): boolean {
  const value = run.known(given);
  const operator = COMPARISONS.get(name);
  if (operator !== undefined) return compare(run, operator, value, other);
  const isType = TYPES.get(name);
  if (isType) {
    // A var is taken to have the type of its default, but `none` says nothing about the type.
    const typed = settled(run, value) ?? value;
    if (!uncertaintyOf(run, typed)) return isType(typed);
    return isTrue(
      run,
      lifted(run, name, [typed], ([known]) => isType(known)),
    );
  }
  switch (name) {
    case 'defined':
    case 'undefined': {
      const mayBeAbsent = value instanceof Uncertain && MAY_BE_ABSENT.test(value.key);
      return (mayBeAbsent ? run.decide(`defined(${value.key})`, true) : value !== undefined) === (name === 'defined');
    }
    case 'none':
      return value instanceof Uncertain ? equals(run, value, null) : value === null;
    case 'true':
    case 'false':
      return passes(run, 'sameas', value, name === 'true');
    case 'sameas':
      return value instanceof Uncertain || other instanceof Uncertain ? equals(run, value, other) : value === other;
    case 'even':
    case 'odd':
      return equals(run, binary(run, '%', value, 2n), name === 'odd' ? 1n : 0n);
    case 'divisibleby':
      return equals(run, binary(run, '%', value, other), 0n);
    default:
      return fail(`uses the test ${name}`);
  }
}
