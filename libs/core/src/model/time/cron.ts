import { quoted } from '../../syntax/text/wording.js';
import { daysInMonth } from './calendar.js';
import { CronFault, cronValue, cronValues, DAY, disputed, HOUR, MINUTE, MONTH, WEEKDAY } from './cron-field.js';

/** The days on which a schedule fires. A day field that is `undefined` is unrestricted; with both, either fires. */
export interface CronDays {
  readonly months: readonly number[];
  readonly ofMonth: { readonly days: readonly number[]; readonly last: boolean } | undefined;
  /** `nth` is the 2 of `1#2`. */
  readonly ofWeek: { readonly days: readonly number[]; readonly nth: number | undefined } | undefined;
}

export interface Cron {
  readonly minutes: readonly number[];
  readonly hours: readonly number[];
  readonly days: CronDays;
}

const MACROS = new Map([
  ['@hourly', '0 * * * *'],
  ['@daily', '0 0 * * *'],
  ['@midnight', '0 0 * * *'],
  ['@weekly', '0 0 * * 0'],
  ['@monthly', '0 0 1 * *'],
  ['@quarterly', '0 0 1 */3 *'],
  ['@yearly', '0 0 1 1 *'],
  ['@annually', '0 0 1 1 *'],
]);

const LEAP_YEAR = 2000;

function isUnrestricted(field: string): boolean {
  return field === '*' || field === '?';
}

function daysOfMonth(field: string): CronDays['ofMonth'] {
  if (isUnrestricted(field)) return undefined;
  const items = field.split(',');
  const numbered = items.filter((item) => item.toUpperCase() !== 'L');
  if (items.length - numbered.length > 1) throw disputed('a value listed twice (L)', 'list it once');
  return { days: cronValues(numbered, DAY), last: numbered.length < items.length };
}

function daysOfWeek(field: string): CronDays['ofWeek'] {
  if (isUnrestricted(field)) return undefined;
  if (!field.includes('#')) return { days: cronValues(field.split(','), WEEKDAY), nth: undefined };
  if (/[,/-]/.test(field)) throw disputed('# in a list or range', 'use one weekday, as in 1#2');
  const [, day, nth] = /^(\w+)#([1-5])$/.exec(field) ?? [];
  if (day === undefined) throw new CronFault(`${quoted(field)} is no weekday of a month; use 1 to 5 after the #`);
  return { days: [cronValue(day, WEEKDAY) % 7], nth: Number(nth) };
}

function daysOf(dayField: string, monthField: string, weekdayField: string): CronDays {
  const months = cronValues(monthField.split(','), MONTH);
  const [ofMonth, ofWeek] = [daysOfMonth(dayField), daysOfWeek(weekdayField)];
  if (ofMonth && ofWeek?.nth !== undefined) throw disputed('# beside a day of month', 'use * as the day of month');
  if (ofMonth && !ofMonth.last && !months.some((month) => (ofMonth.days[0] ?? 0) <= daysInMonth(LEAP_YEAR, month))) {
    throw new CronFault(`none of its months has a day ${ofMonth.days[0]}; use L for the last day of a month`);
  }
  // croniter reads a field that lists every day as *, but only if the other day field has a * in it.
  const listsAll =
    (ofWeek?.days.length === 7 && dayField.includes('*')) ||
    (ofMonth?.days.length === 31 && weekdayField.includes('*'));
  if (ofMonth && ofWeek && listsAll) throw disputed('a day field that lists every day beside a step', 'write * for it');
  return { months, ofMonth, ofWeek };
}

function cronOf(text: string): Cron {
  if (text.startsWith('@')) {
    throw new CronFault(
      `macros are not supported; write five fields: "${MACROS.get(text.toLowerCase()) ?? '0 5 * * *'}"`,
    );
  }
  const fields = text.split(/[ \t]+/);
  const [minute = '', hour = '', day = '', month = '', weekday = ''] = fields;
  if (fields.length !== 5) {
    throw new CronFault(`it needs five fields, not ${fields.length}: minute, hour, day of month, month and weekday`);
  }
  const [minutes, hours] = [cronValues(minute.split(','), MINUTE), cronValues(hour.split(','), HOUR)];
  return { minutes, hours, days: daysOf(day, month, weekday) };
}

/** Accepts only the forms that every orchestrator reads in the same way. */
export function parseCron(text: string): Cron | { readonly refusal: string } {
  try {
    return cronOf(text.trim());
  } catch (cause) {
    if (cause instanceof CronFault) return { refusal: cause.message };
    throw cause;
  }
}
