import { counted } from '../../syntax/text/wording.js';

export interface Duration {
  /** As written, such as `24h`. */
  readonly text: string;
  readonly minutes: number;
}

export const MINUTES_A_DAY = 24 * 60;

const UNIT_MINUTES: Readonly<Record<string, number>> = { m: 1, h: 60, d: MINUTES_A_DAY, w: 7 * MINUTES_A_DAY };

export function parseDuration(text: string): Duration | undefined {
  const [, count, unit = ''] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  const minutes = Number(count) * (UNIT_MINUTES[unit] ?? 0);
  return minutes > 0 && Number.isSafeInteger(minutes) ? { text, minutes } : undefined;
}

/** Like `parseDuration`, and also for whole seconds, such as `30s`. */
export function parseSeconds(text: string): number | undefined {
  if (/^\d{1,9}s$/.test(text)) return Number.parseInt(text, 10);
  const duration = parseDuration(text);
  return duration && duration.minutes * 60;
}

/** In the largest unit that is exact, as a `freshness` and in words. */
export function describeMinutes(minutes: number): { freshness: string; words: string } {
  const [size, noun] =
    minutes % MINUTES_A_DAY === 0 ? [MINUTES_A_DAY, 'day'] : minutes % 60 === 0 ? [60, 'hour'] : [1, 'minute'];
  return { freshness: `${minutes / size}${noun[0]}`, words: counted(minutes / size, noun) };
}
