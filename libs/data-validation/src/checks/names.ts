import type { DeclaredColumn } from '../contract/model.js';
import type { Structure } from '../read/observation.js';

/** A file's names beside the declared ones. */
export interface Names {
  readonly expected: readonly string[];
  readonly actual: readonly string[];
  /** Declared and not in the file, whether mandatory or not. */
  readonly absent: readonly DeclaredColumn[];
  readonly additional: readonly string[];
  readonly duplicates: readonly string[];
  /** From 1. */
  readonly blankPositions: readonly number[];
}

export function compareNames(declared: readonly DeclaredColumn[], { columns }: Structure): Names {
  const expected = declared.map(({ name }) => name);
  const actual = columns.map(({ name }) => name);
  const counts = new Map<string, number>();
  const blankPositions: number[] = [];
  for (const [index, name] of actual.entries()) {
    if (name.trim() === '') blankPositions.push(index + 1);
    else counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const known = new Set(expected);
  const additional = [...counts.keys()].filter((name) => !known.has(name));
  const duplicates = [...counts.keys()].filter((name) => counts.get(name) !== 1);
  // A Data Package may declare a name twice, and one column does not answer for both.
  const absent = declared.filter(({ name }) => {
    const left = counts.get(name) ?? 0;
    counts.set(name, left - 1);
    return left < 1;
  });
  return { expected, actual, absent, additional, duplicates, blankPositions };
}
