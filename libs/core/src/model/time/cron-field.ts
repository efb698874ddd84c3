import { quoted } from '../../syntax/text/wording.js';

/** Why a schedule is refused, with the fix. */
export class CronFault extends Error {}

export interface FieldType {
  readonly label: string;
  readonly min: number;
  readonly max: number;
  /** The names of the values, from `min` up. */
  readonly names?: readonly string[];
}

export const MINUTE: FieldType = { label: 'minute', min: 0, max: 59 };
export const HOUR: FieldType = { label: 'hour', min: 0, max: 23 };
export const DAY: FieldType = { label: 'day of month', min: 1, max: 31 };
export const MONTH: FieldType = {
  label: 'month',
  min: 1,
  max: 12,
  names: ['jan', 'feb', 'mar', 'apr', 'may', 'jun', 'jul', 'aug', 'sep', 'oct', 'nov', 'dec'],
};
export const WEEKDAY: FieldType = {
  label: 'weekday',
  min: 0,
  max: 7,
  names: ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat'],
};

export function disputed(form: string, fix: string): CronFault {
  return new CronFault(`schedulers disagree on ${form}; ${fix}`);
}

export function cronValue(text: string, { label, min, max, names }: FieldType): number {
  const index = names?.indexOf(text.toLowerCase()) ?? -1;
  const value = index >= 0 ? min + index : /^\d+$/.test(text) ? Number(text) : Number.NaN;
  if (value >= min && value <= max) return value;
  if (/^(H(\(.*)?|\d+[LW]|L\d+|LW)$/i.test(text)) throw disputed(quoted(text), `give the ${label} as a number`);
  throw new CronFault(`${quoted(text)} is no ${label}; use ${min} to ${max}${names ? ', or a three-letter name' : ''}`);
}

function boundsOf(range: string, hasStep: boolean, type: FieldType): [number, number] {
  if (range === '*') return [type.min, type.max];
  const [from = '', to, ...more] = range.split('-');
  if (more.length > 0) throw new CronFault(`${quoted(range)} is no range; write it as first-last`);
  const first = cronValue(from, type);
  if (to === undefined && !hasStep) return [first, first];
  if (to === undefined && type === WEEKDAY) throw disputed('a weekday step without a range', 'list the days');
  const last = to === undefined ? type.max : cronValue(to, type);
  if (first > last) throw disputed(`the backward range ${quoted(range)}`, 'list its values, or split it in two');
  if (first === last) throw disputed(`the one-value range ${quoted(range)}`, `write ${from} alone`);
  return [first, last];
}

function valuesOfItem(item: string, type: FieldType): Set<number> {
  const [range = '', step, ...more] = item.split('/');
  const [first, last] = boundsOf(range, step !== undefined, type);
  if (more.length > 0 || (step !== undefined && !/^0*[1-9]\d*$/.test(step))) {
    throw new CronFault(`${quoted(item)} has no valid step; use a positive whole number after one /`);
  }
  const values = new Set<number>();
  for (let value = first; value <= last; value += Number(step ?? 1)) values.add(type === WEEKDAY ? value % 7 : value);
  return values;
}

/** The values of a field's items, ascending. Sunday is 0. */
export function cronValues(items: readonly string[], type: FieldType): number[] {
  const values = new Set<number>();
  for (const item of items) {
    for (const value of valuesOfItem(item, type)) {
      if (values.has(value)) throw disputed(`a value listed twice (${type.label} ${value})`, 'list it once');
      values.add(value);
    }
  }
  return [...values].sort((a, b) => a - b);
}
