import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import type { Mention } from '../table.js';
import { type Duration, parseDuration } from '../time/duration.js';
import { FORMAT_RULES } from './rules.js';

/** Converts the valid items of a list, leaving out those for which `convert` gives nothing. */
export function convertItems<T, R>(
  items: readonly (T | null)[] | null | undefined,
  parent: Site,
  key: string,
  convert: (item: T, at: Site) => R | undefined,
): R[] {
  const converted: R[] = [];
  if (!items) return converted;
  const list = parent.child(key);
  items.forEach((item, index) => {
    const result = item === null ? undefined : convert(item, list.child(index));
    if (result !== undefined) converted.push(result);
  });
  return converted;
}

export function mentions(items: readonly (string | null)[] | null | undefined, parent: Site, key: string): Mention[] {
  return convertItems(items, parent, key, (name, at) => ({ name, at }));
}

export function validItems(items: readonly (string | null)[] | null | undefined): string[] | undefined {
  return items?.filter((item) => item !== null);
}

export function durationOf(
  written: string | null | undefined,
  parent: Site,
  key: string,
  problems: Problem[],
): Duration | undefined {
  if (typeof written !== 'string') return undefined;
  const duration = parseDuration(written);
  if (duration === undefined) {
    const example = parseDuration(written.toLowerCase().replaceAll(' ', ''))?.text ?? '24h';
    const cause = `${quoted(key)} cannot be ${quoted(written)}`;
    problems.push(
      problem(
        FORMAT_RULES.invalidValue,
        parent.child(key),
        cause,
        `write a positive whole number and m, h, d or w, such as ${example}`,
      ),
    );
  }
  return duration;
}

/** Whether the model of a file that has these problems still holds all that the file says. */
export function nothingLost(problems: readonly Problem[]): boolean {
  const harmless = [
    FORMAT_RULES.unknownKey,
    FORMAT_RULES.unknownColumn,
    FORMAT_RULES.settingMisplaced,
    FORMAT_RULES.portForm,
    FORMAT_RULES.schemaVersion,
  ];
  return problems.every(({ rule }) => harmless.some(({ id }) => id === rule));
}
