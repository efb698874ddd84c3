import { quoted, unique } from '#core';
import type { Judgement } from '../report/report.js';
import type { Names } from './names.js';

/** Only the declared columns that are present count: the others are membership's business. */
export function checkOrder(names: Names): Judgement {
  if (names.duplicates.length > 0) {
    const message = 'a name occurs more than once, so the order cannot be told';
    return { check: 'order', outcome: 'Inconclusive', diagnostics: [{ code: 'NAME_DUPLICATE', message }] };
  }
  const declared = new Set(names.expected);
  const actual = names.actual.filter((name) => declared.has(name));
  if (actual.length === 0) {
    const message = 'no declared column is present, so there is no order';
    return { check: 'order', outcome: 'Skipped', diagnostics: [{ code: 'NOT_APPLICABLE', message }] };
  }
  const present = new Set(actual);
  const expected = unique(names.expected).filter((name) => present.has(name));
  const evidence = { expected, actual };
  const index = actual.findIndex((name, position) => name !== expected[position]);
  if (index < 0) return { check: 'order', outcome: 'Passed', evidence, diagnostics: [] };
  const message = `${quoted(actual[index] ?? '')} comes before ${quoted(expected[index] ?? '')}, but is declared after it`;
  return { check: 'order', outcome: 'Failed', evidence, diagnostics: [{ code: 'ORDER_DIFFERS', message }] };
}
