import { quoted, type TypeSystem } from '#core';

/** Iceberg has one type for text, none for small integers, and keeps microseconds whatever a type says. */
export const types: TypeSystem = {
  spellings: {
    integer: ['tinyint', 'smallint', 'int2'],
    'double precision': ['double', 'float'],
    varchar: ['text', 'string', 'char', 'character'],
    varbinary: ['bytea'],
  },
  defaultSizes: { numeric: [38, 0] },
  ignoresSizes: ['varchar', 'time', 'timestamp', 'timestamptz'],
};

const NATIVE_NAMES: Readonly<Record<string, string>> = {
  text: 'varchar',
  string: 'varchar',
  'character varying': 'varchar',
  character: 'char',
  numeric: 'decimal',
  bool: 'boolean',
  int2: 'smallint',
  int4: 'integer',
  int8: 'bigint',
  float: 'double',
  float4: 'real',
  float8: 'double',
  bytea: 'varbinary',
};

/** The parts of an `array`, `map` or `row` stay as they are written. */
export function nativeType(written: string): string {
  const [, items] = /^(.*\S)\s*\[\d*\]$/s.exec(written) ?? [];
  if (items !== undefined) return `array(${nativeType(items)})`;
  const [, spelt = '', size = ''] = /^(\w+(?: varying)?) ?(\([\d, ]+\))?$/i.exec(written) ?? [];
  const name = spelt.toLowerCase();
  if (name === 'timestamptz') return `timestamp${size || '(6)'} with time zone`;
  return Object.hasOwn(NATIVE_NAMES, name) ? NATIVE_NAMES[name] + size : written;
}

const SCALARS =
  /^(boolean|bool|(tiny|small|big)int|int(eger|2|4|8)?|real|float[48]?|double( precision)?|decimal|numeric|(var)?char|character( varying)?|text|string|varbinary|bytea|date|uuid|time( without time zone)?|timestamp(tz| with(out)? time zone)?)$/;
const NESTED = /^(array|map|row) ?[(<]/;
const MOST_DIGITS = 38;
const MOST_SECOND_DIGITS = 6;

/** Why an Iceberg table cannot hold the values of a type unchanged, with the fix. The parts of a nested type are left to Trino. */
export function typeObjection(written: string): string | undefined {
  const type = written
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/( ?\[\d*\])+$/, '')
    .trim();
  if (NESTED.test(type)) return undefined;
  const name = type.replace(/ ?\([\d, ]+\) ?/, ' ').trim();
  const size = Number(/\( ?(\d+)/.exec(type)?.[1]);
  if (!SCALARS.test(name))
    return `Iceberg has no type ${quoted(written)}; use one that it has, such as varchar, bigint or double`;
  if (name.startsWith('time') && size > MOST_SECOND_DIGITS) {
    return `Iceberg keeps ${MOST_SECOND_DIGITS} digits of a second, so it would round a ${quoted(written)}; ask for no more`;
  }
  if (name !== 'numeric' && name !== 'decimal') return undefined;
  if (Number.isNaN(size))
    return `on Trino ${quoted(written)} has no digits after the point; state them, as in ${name}(18, 2)`;
  return size > MOST_DIGITS
    ? `Trino keeps ${MOST_DIGITS} digits of a number, fewer than ${quoted(written)}; ask for no more`
    : undefined;
}
