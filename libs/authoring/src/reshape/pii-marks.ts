import type { ValueMap } from '#core';
import { isOff, mapOf, textsOf } from './values.js';

const PII_KEYS = ['pii', 'contains_pii', 'is_pii'];

/** What the `meta` or the tags of a column say; `undefined` where they say nothing. */
export function piiMark(column: ValueMap): boolean | undefined {
  const places = [column, mapOf(column.config)];
  if (places.some(({ tags }) => textsOf(tags).some((tag) => PII_KEYS.includes(tag.toLowerCase())))) return true;
  const flags = places.flatMap(({ meta }) => PII_KEYS.flatMap((key) => mapOf(meta)[key] ?? []));
  return flags.length === 0 ? undefined : !flags.every(isOff);
}
