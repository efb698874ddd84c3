import { RULES } from '../../rules/index.js';
import type { Problem, Site } from '../../syntax/problems/problem.js';
import type { Mention } from '../table.js';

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

/** Whether the model of a file that has these problems still holds all that the file says. */
export function nothingLost(problems: readonly Problem[]): boolean {
  const harmless = [RULES.unknownKey, RULES.unknownColumn, RULES.settingMisplaced, RULES.portForm, RULES.schemaVersion];
  return problems.every(({ rule }) => harmless.some(({ id }) => id === rule));
}
