import { listed, quoted, unique } from '#core';
import type { Asset, DeclaredType } from '../contract/model.js';
import type { Input } from '../read/observation.js';
import { NoStructure } from '../report/diagnostic.js';
import type { Unchecked } from '../report/report.js';

const MOST_SHOWN = 5;

function anyOf(type: DeclaredType | undefined, test: (type: DeclaredType) => boolean): boolean {
  if (type === undefined) return false;
  const held = [type.also, type.items, type.key, type.value, ...(type.fields ?? []).map((field) => field.type)];
  return test(type) || held.some((part) => anyOf(part, test));
}

/** What an asset declares about structure that no header or footer can confirm. It leaves the verdict as it is. */
export function uncheckedIn({ name, columns, unchecked = [] }: Asset, inputs: readonly Input[]): Unchecked[] {
  const structures = inputs.flatMap(({ found }) => (found instanceof NoStructure ? [] : [found]));
  if (columns instanceof NoStructure || structures.length === 0) return [];
  const isTyped = structures.map(({ columns, header }) => !header && columns.some(({ type }) => type !== undefined));
  const about = (
    applies: boolean,
    test: (type: DeclaredType) => boolean,
    text: (names: string) => string,
  ): string[] => {
    const names = unique(
      columns.filter(({ type }) => applies && anyOf(type, test)).map((column) => quoted(column.name)),
    );
    return names.length > 0 ? [text(listed(names, MOST_SHOWN))] : [];
  };
  return [
    ...about(
      isTyped.includes(false),
      () => true,
      (names) => `the types of ${names}, because delimited text states none`,
    ),
    ...about(
      isTyped.includes(true),
      ({ hasDetail = false }) => hasDetail,
      (names) => `the length, precision, format or time zone of ${names}`,
    ),
    ...about(
      isTyped.includes(true),
      ({ also }) => also?.means.length === 0,
      (names) => `the physicalType of ${names}, which is not a known type`,
    ),
    ...unchecked,
  ].map((message) => ({ asset: name, message }));
}
