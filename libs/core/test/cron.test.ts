import { CronExpressionParser } from 'cron-parser';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyseSchedule } from '#core';
import { fuzzing } from '#core/testing';
import { parseDuration } from '../src/model/time/duration.js';

const DAY = 1440;

test.each([
  ['* * * * *', 1],
  ['*/25 * * * *', 25],
  ['10/20 3 ? * *', DAY - 40],
  ['0 6 * * sat,SUN', 6 * DAY],
  ['0 6 * * 0-7', DAY],
  ['0 0 L * *', 31 * DAY],
  ['0 0 30 * *', 60 * DAY],
  ['0 0 * * 1#2', 35 * DAY],
  ['0 0 1 * mon', 7 * DAY],
  ['0 0 1 jan *', 366 * DAY],
  ['0 0 29 2 *', 2921 * DAY],
  ['0 0 * 2 0#5', 14609 * DAY],
])('the longest gap of %s is %i minutes', (cron, gap) => {
  expect(analyseSchedule(cron)).toEqual({ gap });
});

test.each([
  ['@daily', '"0 0 * * *"'],
  ['', 'five fields'],
  ['0 0 0 * * *', 'five fields'],
  ['60 * * * *', '0 to 59'],
  ['? * * * *', 'minute'],
  ['*/0 * * * *', 'step'],
  ['0 0 30,31 feb *', 'day 30'],
  ['H * * * *', 'disagree'],
  ['0 0 * * 5L', 'disagree'],
  ['0 0 * * L5', 'disagree'],
  ['0 0 15W * *', 'disagree'],
  ['0 22-2 * * *', 'backward'],
  ['0 0 * * FRI-SUN', 'backward'],
  ['5-5 * * * *', 'one-value'],
  ['59/5 * * * *', 'one-value'],
  ['1-5,3 * * * *', 'twice'],
  ['0 0 * * 0,7', 'twice'],
  ['0 0 * * 1#2,3', 'list'],
  ['0 0 1 * 1#2', 'beside'],
  ['0 0 * * 1#6', '1 to 5'],
  ['0 0 * * 1/2', 'without a range'],
  ['0 0 */2 * 0-6', 'every day'],
])('%s is refused: %s', (cron, reason) => {
  expect(analyseSchedule(cron)).toEqual({ refusal: expect.stringContaining(reason) });
});

function field(min: number, max: number) {
  const value = fc.integer({ min, max });
  const range = fc
    .uniqueArray(value, { minLength: 2, maxLength: 2 })
    .map((ends) => ends.sort((a, b) => a - b).join('-'));
  const stepped = fc
    .tuple(fc.oneof(fc.constant('*'), range), fc.integer({ min: 2, max }))
    .map((parts) => parts.join('/'));
  return fc.oneof(
    fc.constant('*'),
    value.map(String),
    range,
    stepped,
    fc.uniqueArray(value, { minLength: 2, maxLength: 4 }).map(String),
  );
}

const nthWeekday = fc
  .tuple(fc.integer({ min: 0, max: 6 }), fc.integer({ min: 1, max: 5 }))
  .map((parts) => parts.join('#'));
const cron = fc
  .tuple(
    field(0, 59),
    field(0, 23),
    fc.oneof(field(1, 31), fc.constantFrom('*', 'L', '29', '31')),
    field(1, 12),
    fc.oneof(field(0, 7), fc.constant('*'), nthWeekday),
  )
  .map((fields) => fields.join(' '));

/** More than one whole cycle of the calendar, by the platform's own dates. */
const DAYS = Array.from({ length: 450 * 366 }, (_, index) => {
  const [date, next] = [index, index + 1].map((offset) => new Date(Date.UTC(1970, 0, 1 + offset)));
  return {
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    weekday: date.getUTCDay(),
    isLast: next.getUTCDate() === 1,
  };
});

function bruteForceGap(text: string) {
  const { minute, hour, dayOfMonth, month, dayOfWeek } = CronExpressionParser.parse(text).fields;
  const [, , dayText, , weekdayText] = text.split(' ');
  const [months, days, weekdays] = [month, dayOfMonth, dayOfWeek].map(({ values }) => new Set<unknown>(values));
  const nth = Number(weekdayText.split('#')[1] ?? 0);
  const times = Array.from({ length: DAY }, (_, time) => time).filter(
    (time) => hour.values.includes(Math.floor(time / 60)) && minute.values.includes(time % 60),
  );
  let longest = Math.max(0, ...times.slice(1).map((time, index) => time - times[index]));
  let previous: number | undefined;
  DAYS.forEach((date, index) => {
    const byDay = days.has(date.day) || (days.has('L') && date.isLast);
    const byWeekday =
      (weekdays.has(date.weekday) || weekdays.has(date.weekday + 7)) && (!nth || Math.ceil(date.day / 7) === nth);
    const fires = dayText === '*' || weekdayText === '*' ? byDay && byWeekday : byDay || byWeekday;
    if (!fires || !months.has(date.month)) return;
    if (previous !== undefined) longest = Math.max(longest, index * DAY + times[0] - previous);
    previous = index * DAY + times.at(-1);
  });
  return longest;
}

test("the longest gap equals brute force over cron-parser's fields and 450 years", () => {
  fc.assert(
    fc.property(cron, (text) => {
      const analysis = analyseSchedule(text);
      fc.pre('gap' in analysis);
      expect(analysis.gap).toBe(bruteForceGap(text));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('any text as a schedule gives a gap or a reason', () => {
  const word = fc
    .array(fc.constantFrom(...'0123579*?/-,#LWH@', 'mon', 'DEC', '31', '1e9', '٣', '99999999999999999999'), {
      maxLength: 3,
    })
    .map((parts) => parts.join(''));
  const texts = fc.oneof(
    cron,
    fc.string({ unit: 'binary' }),
    fc.array(fc.oneof(word, fc.constant('*')), { minLength: 5, maxLength: 5 }).map((words) => words.join(' ')),
  );
  fc.assert(
    fc.property(texts, (text) => {
      const analysis = analyseSchedule(text);
      return 'gap' in analysis ? Number.isInteger(analysis.gap) && analysis.gap > 0 : analysis.refusal.length > 0;
    }),
    fuzzing(),
  );
});

test('any text as a duration gives whole minutes or nothing', () => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.stringMatching(/^[-+ ]?[0-9.e]{0,25}[mhdwsD]?\n?$/));
  fc.assert(
    fc.property(texts, (text) => {
      const duration = parseDuration(text);
      return (
        duration === undefined ||
        (/^\d+[mhdw]$/.test(text) && Number.isSafeInteger(duration.minutes) && duration.minutes > 0)
      );
    }),
    fuzzing(),
  );
});
