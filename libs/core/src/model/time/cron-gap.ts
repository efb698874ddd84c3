import { memoize } from '../../syntax/lazy.js';
import { daysInMonth } from './calendar.js';
import { type Cron, type CronDays, parseCron } from './cron.js';
import { MINUTES_A_DAY } from './duration.js';

// The calendar repeats every 400 years. Its cycle is cut at the leap year 2000, where no longest gap lies:
// those span the century years that lack a leap day.
const FIRST_YEAR = 2001;
const LAST_YEAR = 2400;
const FIRST_WEEKDAY = 1;

function firesOn({ ofMonth, ofWeek }: CronDays, day: number, monthLength: number, weekday: number): boolean {
  if (!ofMonth && !ofWeek) return true;
  if (ofMonth && (ofMonth.days.includes(day) || (ofMonth.last && day === monthLength))) return true;
  if (!ofWeek?.days.includes(weekday)) return false;
  return ofWeek.nth === undefined || ofWeek.nth === Math.ceil(day / 7);
}

/** The days of a month that fire, for each length of month and weekday that it starts on. */
function firingDays(days: CronDays): (monthLength: number, firstWeekday: number) => readonly number[] {
  const byShape = memoize((shape: number) => {
    const [length, firstWeekday] = [Math.floor(shape / 7), shape % 7];
    const all = Array.from({ length }, (_, index) => index + 1);
    return all.filter((day) => firesOn(days, day, length, (firstWeekday + day - 1) % 7));
  });
  return (monthLength, firstWeekday) => byShape(monthLength * 7 + firstWeekday);
}

function longestStep(ascending: readonly number[]): number {
  return ascending.reduce((longest, value, index) => Math.max(longest, value - (ascending[index - 1] ?? value)), 0);
}

function longestGapInDays(days: CronDays): number {
  const isWeekly = days.months.length === 12 && !days.ofMonth && days.ofWeek?.nth === undefined;
  const daysOfMonth = firingDays(days);
  if (isWeekly) return longestStep(daysOfMonth(31, 0));
  let [longest, elapsed] = [0, 0];
  let previous: number | undefined;
  for (let year = FIRST_YEAR; year <= LAST_YEAR; year += 1) {
    for (let month = 1; month <= 12; month += 1) {
      const length = daysInMonth(year, month);
      for (const day of days.months.includes(month) ? daysOfMonth(length, (FIRST_WEEKDAY + elapsed) % 7) : []) {
        longest = Math.max(longest, elapsed + day - (previous ?? elapsed + day));
        previous = elapsed + day;
      }
      elapsed += length;
    }
  }
  return longest;
}

function longestGap({ minutes, hours, days }: Cron): number {
  const times = hours.flatMap((hour) => minutes.map((minute) => hour * 60 + minute));
  const overnight = longestGapInDays(days) * MINUTES_A_DAY - ((times.at(-1) ?? 0) - (times[0] ?? 0));
  return Math.max(overnight, longestStep(times));
}

/** The longest time between two runs of a schedule, in minutes; or why the schedule is refused. */
export const analyseSchedule = memoize((text: string): { readonly gap: number } | { readonly refusal: string } => {
  const cron = parseCron(text);
  return 'refusal' in cron ? cron : { gap: longestGap(cron) };
});
