import { quoted } from '#core';
import type { DeclaredType } from '../contract/model.js';
import type { ColumnType } from '../read/observation.js';
import type { Judgement } from '../report/report.js';

type Relation = Partial<Record<ColumnType, readonly ColumnType[]>>;

/** Old Parquet writers store text as bare bytes. */
const ALSO_FITS: Relation = { integer: ['number'], binary: ['string'], json: ['string'], vector: ['array'] };
/** Only the values could tell: Arrow stores a duration as a bare integer, and JSON is often kept in plain text. */
const MAY_HOLD: Relation = {
  json: ['object', 'array', 'map', 'vector'],
  string: ['json'],
  binary: ['json'],
  integer: ['duration'],
};

export function fit(actual: ColumnType, wanted: readonly ColumnType[]): 'Passed' | 'Failed' | 'Inconclusive' {
  if (actual === 'unsupported' || wanted.length === 0 || wanted.includes('unsupported')) return 'Inconclusive';
  if (wanted.some((type) => type === actual || ALSO_FITS[actual]?.includes(type))) return 'Passed';
  return actual === 'duration' || wanted.some((type) => MAY_HOLD[actual]?.includes(type)) ? 'Inconclusive' : 'Failed';
}

export function typeName(type: ColumnType): string {
  return type === 'vector' ? 'array of numbers' : type;
}

/** Where only the second of two declarations cannot be compared, the first decides. */
export function checkType(subject: string, declared: DeclaredType, actual: ColumnType): Judgement {
  const { name, means } =
    [declared, declared.also].find((type) => type && fit(actual, type.means) === 'Failed') ?? declared;
  const outcome = fit(actual, means);
  const base = { check: 'type', subject, outcome, evidence: { expected: [name], actual: [actual] } } as const;
  if (outcome === 'Passed') return { ...base, diagnostics: [] };
  const message = `${quoted(subject)} is declared as ${quoted(name)}, and its type in the file is ${typeName(actual)}`;
  return outcome === 'Failed'
    ? { ...base, diagnostics: [{ code: 'TYPE_DIFFERS', message }] }
    : { ...base, diagnostics: [{ code: 'TYPE_UNSUPPORTED', message: `${message}; these cannot be compared` }] };
}
