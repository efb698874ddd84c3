import type { TypeSystem } from '#core';
import { parseType, type SqlType } from './parse.js';

const SIGNED = ['tinyint', 'smallint', 'integer', 'bigint', 'hugeint'];
const UNLIMITED = Number.POSITIVE_INFINITY;
const DEFAULT_SECOND_DIGITS = 6;

/** Of an integer type: its rank by size, and whether it holds negative numbers. */
function integerRange(name: string): { rank: number; signed: boolean } | undefined {
  const rank = SIGNED.indexOf(name.replace(/^u/, ''));
  return rank < 0 ? undefined : { rank, signed: !name.startsWith('u') };
}

function holdsIntegers(narrow: SqlType, wide: SqlType): boolean {
  const [from, to] = [integerRange(narrow.name), integerRange(wide.name)];
  return from !== undefined && to !== undefined && to.rank > from.rank && (to.signed || !from.signed);
}

function holdsDecimals(
  [precision, scale = 0]: readonly number[],
  [widerPrecision, widerScale = 0]: readonly number[],
): boolean {
  if (widerPrecision === undefined) return true;
  return precision !== undefined && widerScale >= scale && widerPrecision - widerScale >= precision - scale;
}

function holdsEveryValue(narrow: SqlType, wide: SqlType): boolean {
  const atLeastAsLong = (unstated: number): boolean => (wide.sizes[0] ?? unstated) >= (narrow.sizes[0] ?? unstated);
  switch (narrow.name) {
    case 'char':
      return ['char', 'varchar', 'text'].includes(wide.name) && atLeastAsLong(UNLIMITED);
    case 'varchar':
    case 'text':
      return ['varchar', 'text'].includes(wide.name) && atLeastAsLong(UNLIMITED);
    case 'varbit':
      return wide.name === narrow.name && atLeastAsLong(UNLIMITED);
    case 'timestamp':
    case 'timestamptz':
    case 'time':
    case 'timetz':
      return wide.name === narrow.name && atLeastAsLong(DEFAULT_SECOND_DIGITS);
    case 'numeric':
      return wide.name === narrow.name && holdsDecimals(narrow.sizes, wide.sizes);
    case 'real':
      return wide.name === 'double precision';
    default:
      return holdsIntegers(narrow, wide);
  }
}

/** A type is wider only within its family: `integer` to `numeric` loses no value, but changes what `/` gives. */
export function relateTypes(before: string, after: string, types: TypeSystem | undefined): 'same' | 'wider' | 'other' {
  const [old, now] = [parseType(before, types), parseType(after, types)];
  if (old.dimensions !== now.dimensions) return 'other';
  if (old.name === now.name && old.sizes.join() === now.sizes.join()) return 'same';
  return holdsEveryValue(old, now) ? 'wider' : 'other';
}
