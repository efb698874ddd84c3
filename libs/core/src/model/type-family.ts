/** The spellings of Postgres and DuckDB, without their arguments. The first match counts. */
const FAMILIES = [
  [/\]$| array$|^(list|array)$/, 'array'],
  [/^(text|string|(var|bp|n|nvar)?char|character( varying)?|citext|uuid|enum)$/, 'string'],
  [/^(u?(tiny|small|big|huge)?int(eger|\d+)?|(small|big)?serial\d?|long|short)$/, 'integer'],
  [/^(numeric|decimal|real|float\d?|double( precision)?)$/, 'number'],
  [/^bool(ean)?$/, 'boolean'],
  [/^date$/, 'date'],
  [/^(timestamp(tz|_[mn]?s)?|datetime)( with(out)? time zone)?$/, 'timestamp'],
  [/^time(tz)?( with(out)? time zone)?$/, 'time'],
  [/^interval$/, 'duration'],
  [/^(bytea|blob|(var)?binary)$/, 'binary'],
  [/^jsonb?$/, 'json'],
  [/^(struct|row)$/, 'object'],
  [/^map$/, 'map'],
] as const;

export type TypeFamily = (typeof FAMILIES)[number][1];

/** The kind of value that a column of this type holds; `undefined` for a type that is not known here. */
export function typeFamily(type: string): TypeFamily | undefined {
  const bare = type
    .toLowerCase()
    .replace(/\(.*\)/s, ' ')
    .replace(/\s+/g, ' ')
    .trim();
  return FAMILIES.find(([spelling]) => spelling.test(bare))?.[1];
}
