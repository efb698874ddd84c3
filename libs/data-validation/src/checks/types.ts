import { groupBy, quoted } from '#core';
import type { DeclaredColumn, DeclaredType } from '../contract/model.js';
import type { ColumnType, ObservedColumn, Structure } from '../read/observation.js';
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

function checkType(name: string, declared: DeclaredType, found: readonly ObservedColumn[]): Judgement {
  const actual = found.map(({ type }) => type ?? 'unsupported');
  const base = { check: 'type', subject: name, evidence: { expected: [declared.name], actual } } as const;
  const [type] = actual;
  if (type === undefined || actual.length > 1) {
    const message = `more than one column is named ${quoted(name)}, so its type cannot be told`;
    return { ...base, outcome: 'Inconclusive', diagnostics: [{ code: 'NAME_DUPLICATE', message }] };
  }
  const outcome = fit(type, declared.means);
  if (outcome === 'Passed') return { ...base, outcome, diagnostics: [] };
  const message = `${quoted(name)} is declared as ${quoted(declared.name)}, and its type in the file is ${typeName(type)}`;
  return outcome === 'Failed'
    ? { ...base, outcome, diagnostics: [{ code: 'TYPE_DIFFERS', message }] }
    : {
        ...base,
        outcome,
        diagnostics: [{ code: 'TYPE_UNSUPPORTED', message: `${message}; these cannot be compared` }],
      };
}

/** One judgement for each column that has a declared type and is present. A file without any types gets none. */
export function checkTypes(declared: readonly DeclaredColumn[], { columns }: Structure): Judgement[] {
  if (columns.every(({ type }) => type === undefined)) return [];
  const byName = groupBy(columns, ({ name }) => name);
  return declared.flatMap(({ name, type }) => {
    const found = byName.get(name);
    byName.delete(name);
    return type && found ? [checkType(name, type, found)] : [];
  });
}
