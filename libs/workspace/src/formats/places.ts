import type { Position } from '#core';
import type { Finding } from './findings.js';

export function placeOf({ file, line, column }: Position): string {
  return `${file}:${line}:${column}`;
}

/** A line for each related place, for a format that has only text to hold them. */
export function relatedLines({ related = [] }: Finding, pathOf: (file: string) => string = String): string[] {
  return related.map((place) => `${placeOf({ ...place, file: pathOf(place.file) })}: ${place.message}`);
}
