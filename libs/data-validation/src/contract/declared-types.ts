import type { ColumnType } from '../read/observation.js';
import type { DeclaredType } from './model.js';

type Vocabulary = Readonly<Record<string, readonly ColumnType[]>>;

const SHARED: Vocabulary = {
  string: ['string'],
  integer: ['integer'],
  number: ['number'],
  boolean: ['boolean'],
  date: ['date'],
  time: ['time'],
  array: ['array'],
  object: ['object', 'map'],
};
const ODCS_3_1: Vocabulary = { ...SHARED, timestamp: ['timestamp'], map: ['map'], vector: ['vector'] };
/** By minor version: until it had a type of its own, a kind of value went under another. */
const ODCS: readonly Vocabulary[] = [
  { ...ODCS_3_1, date: ['date', 'time', 'timestamp'] },
  ODCS_3_1,
  { ...ODCS_3_1, object: ['object'] },
];
const TABLE_SCHEMA: Vocabulary = {
  ...SHARED,
  datetime: ['timestamp'],
  year: ['integer'],
  list: ['array'],
  duration: ['duration'],
};

function lookUp(vocabulary: Vocabulary, name: string | undefined): DeclaredType | undefined {
  if (name === undefined || name === 'any') return undefined;
  const key = name.toLowerCase();
  return { name, means: (Object.hasOwn(vocabulary, key) && vocabulary[key]) || [] };
}

export function odcsType(name: string | undefined, minorVersion: number): DeclaredType | undefined {
  return lookUp(ODCS[minorVersion] ?? ODCS_3_1, name);
}

export function tableSchemaType(name: string | undefined): DeclaredType | undefined {
  return lookUp(TABLE_SCHEMA, name);
}
