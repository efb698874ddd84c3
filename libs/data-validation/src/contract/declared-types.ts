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

/** The spellings of Postgres and DuckDB, without their arguments. The first match counts. */
const SQL: readonly (readonly [RegExp, readonly ColumnType[]])[] = [
  [/\]$| array$|^(list|array)$/, ['array']],
  [/^(text|string|(var|bp|n|nvar)?char|character( varying)?|citext|uuid|enum)$/, ['string']],
  [/^(u?(tiny|small|big|huge)?int(eger|\d+)?|(small|big)?serial\d?|long|short)$/, ['integer']],
  [/^(numeric|decimal|real|float\d?|double( precision)?)$/, ['number']],
  [/^bool(ean)?$/, ['boolean']],
  [/^date$/, ['date']],
  [/^(timestamp(tz|_[mn]?s)?|datetime)( with(out)? time zone)?$/, ['timestamp']],
  [/^time(tz)?( with(out)? time zone)?$/, ['time']],
  [/^interval$/, ['duration']],
  [/^(bytea|blob|(var)?binary)$/, ['binary']],
  [/^jsonb?$/, ['json']],
  [/^(struct|row)$/, ['object']],
  [/^map$/, ['map']],
];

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

export function sqlType(name: string): DeclaredType | undefined {
  const bare = name
    .toLowerCase()
    .replace(/\(.*\)/s, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  return bare === 'any' ? undefined : { name, means: SQL.find(([spelling]) => spelling.test(bare))?.[1] ?? [] };
}
