import type { Run } from './run.js';
import { joined, percentFormat, textOf } from './text.js';
import {
  certain,
  decideEqual,
  fromPlaceholder,
  isPlain,
  isTrue,
  itemsOf,
  lifted,
  uncertaintyOf,
} from './uncertainty.js';
import { asInteger, asText, fail, Instance, isNumeric, tuple, type Value } from './values.js';

const LARGEST_INTEGER = 10n ** 100n;

function numberOf(value: bigint | number | boolean): bigint | number {
  return typeof value === 'boolean' ? BigInt(value) : value;
}

export function equals(run: Run, left: Value, right: Value): boolean {
  const a = run.known(left);
  const b = run.known(right);
  const first = uncertaintyOf(run, a);
  const uncertain = first ?? uncertaintyOf(run, b);
  if (uncertain) return decideEqual(run, uncertain, first ? b : a, (x, y) => equals(run, x, y));
  if (isNumeric(a) && isNumeric(b)) return numberOf(a) <= numberOf(b) && numberOf(a) >= numberOf(b);
  if (a instanceof Instance && b instanceof Instance && a.traits.text) return a.traits.text === b.traits.text;
  if (typeof a === 'string') run.allow(a.length);
  const areOtherTexts = typeof a === 'string' && typeof b === 'string' && a !== b && a !== '' && b !== '';
  if (areOtherTexts && run.holdsPlaceholder(a) !== run.holdsPlaceholder(b))
    return isTrue(run, fromPlaceholder(run, '==', [a, b], false));
  run.enter();
  let result = a === b;
  if (Array.isArray(a) && Array.isArray(b)) {
    const isAlike = a.length === b.length && Object.isFrozen(a) === Object.isFrozen(b);
    result = isAlike && a.every((item, index) => equals(run, item, b[index]));
  } else if (a instanceof Map && b instanceof Map) {
    result = a.size === b.size && [...a].every(([key, item]) => b.has(key) && equals(run, item, b.get(key)));
  }
  run.leave();
  return result;
}

export function order(run: Run, left: Value, right: Value): number {
  const [a, b] = [certain(run, left), certain(run, right)];
  run.spend(1);
  if (isNumeric(a) && isNumeric(b)) return Number(numberOf(a) > numberOf(b)) - Number(numberOf(a) < numberOf(b));
  if (typeof a === 'string' && typeof b === 'string') return Number(a > b) - Number(a < b);
  if (!Array.isArray(a) || !Array.isArray(b)) return fail('compares values that have no order');
  const index = a.findIndex((item, place) => place >= b.length || !equals(run, item, b[place]));
  return index < 0 || index >= b.length ? a.length - b.length : order(run, a[index], b[index]);
}

function contains(run: Run, container: Value, item: Value): boolean {
  const whole = run.known(container);
  if (typeof whole !== 'string' && !uncertaintyOf(run, whole)) {
    const items = itemsOf(run, whole);
    const isFound = typeof item === 'string' && isPlain(run, item) && items.includes(item);
    return isFound || items.some((other) => equals(run, item, other));
  }
  const found = lifted(run, 'in', [whole, item], ([text, part]) => {
    if (typeof text !== 'string') return contains(run, text, part);
    run.allow(text.length);
    return text.includes(asText(part));
  });
  return isTrue(run, found);
}

export function compare(run: Run, operator: string, left: Value, right: Value): boolean {
  if (operator === '==' || operator === '!=') return equals(run, left, right) === (operator === '==');
  if (operator.endsWith('in')) return contains(run, right, left) === (operator === 'in');
  // `a >= b` is `not a < b`, so that both are one question.
  const operands = operator === '<' || operator === '>=' ? [left, right] : [right, left];
  const isLess = lifted(run, '<', operands, ([a, b]) => order(run, a, b) < 0);
  return isTrue(run, isLess) === (operator.length === 1);
}

function onFloats(operator: string, a: number, b: number): number {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '**') return a ** b;
  if (b === 0) fail('divides by zero');
  if (operator === '/') return a / b;
  const rest = a % b !== 0 && a % b < 0 !== b < 0 ? (a % b) + b : a % b || Math.sign(b) * 0;
  return operator === '%' ? rest : Math.round((a - rest) / b) || Math.sign(a / b) * 0;
}

function onIntegers(operator: string, a: bigint, b: bigint): bigint {
  if (operator === '+') return a + b;
  if (operator === '-') return a - b;
  if (operator === '*') return a * b;
  if (operator === '**') return b > 400n ? LARGEST_INTEGER : a ** b;
  if (b === 0n) fail('divides by zero');
  const rest = ((a % b) + b) % b;
  return operator === '%' ? rest : (a - rest) / b;
}

function repeated(run: Run, value: string | Value[], count: Value): Value {
  const times = value.length === 0 ? 0 : Math.max(0, asInteger(count));
  run.allow(value.length * times);
  if (typeof value === 'string') return value.repeat(times);
  run.spend(value.length * times);
  const items = Array.from({ length: value.length * times }, (_none, index) => value[index % value.length]);
  return Object.isFrozen(value) ? tuple(items) : items;
}

function arithmetic(run: Run, operator: string, a: Value, b: Value): Value {
  if (isNumeric(a) && isNumeric(b)) {
    const [x, y] = [numberOf(a), numberOf(b)];
    if (typeof x === 'number' || typeof y === 'number' || operator === '/' || (operator === '**' && y < 0n)) {
      const result = onFloats(operator, Number(x), Number(y));
      return Number.isFinite(result) ? result : fail('makes a number that is too large');
    }
    const result = onIntegers(operator, x, y);
    return result < LARGEST_INTEGER && result > -LARGEST_INTEGER ? result : fail('makes a number that is too large');
  }
  if (operator === '~') return joined(run, [textOf(run, a), textOf(run, b)], '');
  if (operator === '+' && typeof a === 'string') return joined(run, [a, asText(b)], '');
  if (operator === '+' && Array.isArray(a) && Array.isArray(b)) {
    run.spend(a.length + b.length);
    return Object.isFrozen(a) ? tuple([...a, ...b]) : [...a, ...b];
  }
  if (operator === '%' && typeof a === 'string') return percentFormat(run, a, b);
  if (operator === '*' && (typeof a === 'string' || Array.isArray(a))) return repeated(run, a, b);
  if (operator === '*' && (typeof b === 'string' || Array.isArray(b))) return repeated(run, b, a);
  return fail(`applies ${operator} to values that do not take it`);
}

/** Whether a value is uncertain without a default: joined to text, it leaves the rest of that text known. */
export function isOpaque(run: Run, value: Value): boolean {
  const uncertain = uncertaintyOf(run, value);
  return uncertain !== undefined && !(uncertain.fallback && run.holds(uncertain.fallback));
}

export function binary(run: Run, operator: string, left: Value, right: Value): Value {
  const joinsText = operator === '~' || (operator === '+' && (typeof left === 'string' || typeof right === 'string'));
  if (joinsText && (isOpaque(run, left) || isOpaque(run, right))) return arithmetic(run, '~', left, right);
  return lifted(run, operator, [left, right], ([a, b]) => arithmetic(run, operator, a, b));
}
