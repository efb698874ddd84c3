import { typeFamily } from '#core';
import type { ColumnType } from '../read/observation.js';
import type { DeclaredColumn, DeclaredType } from './model.js';

const DEEPEST = 32;

/** What Parquet, Spark, BigQuery, Snowflake and Oracle call a type, where Postgres and DuckDB have no such name. */
const OTHER_SPELLINGS: readonly (readonly [RegExp, ColumnType])[] = [
  [/^(n?varchar2|utf8)$/, 'string'],
  [/^(number|float(16|32|64)|bignumeric)$/, 'number'],
  [/^(timestamp_[nl]?tz|datetime2|int96)$/, 'timestamp'],
  [/^(bytes|byte_array)$/, 'binary'],
  [/^record$/, 'object'],
];

/** Splits at the commas that stand in no brackets or quotes. */
function argumentsIn(text: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|`[^`]*`|[^,()<>"`]+|./gs)) {
    depth += Number(/^[(<]$/.test(token)) - Number(/^[)>]$/.test(token));
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** `zip integer`, or `zip: int`. */
function fieldOf(text: string, depth: number): DeclaredColumn {
  const [, name = '', type = ''] = /^\s*("(?:[^"]|"")*"|`[^`]*`|[^\s:]*)\s*:?(.*)$/s.exec(text) ?? [];
  const unquoted = /^["`]/.test(name) ? name.slice(1, -1).replaceAll('""', '"') : name;
  return { name: unquoted, type: sqlType(type, depth), isMandatory: true };
}

function partsOf(name: string, depth: number): Pick<DeclaredType, 'items' | 'key' | 'value' | 'fields'> | undefined {
  const suffix = /(\[\d*\]| array)$/i.exec(name);
  if (suffix) return { items: sqlType(name.slice(0, suffix.index), depth) };
  const [, kind = '', inner = ''] = /^(\w+)\s*[(<](.*)[)>]$/s.exec(name) ?? [];
  if (/^(array|list)$/i.test(kind)) return { items: sqlType(inner, depth) };
  if (/^(struct|row)$/i.test(kind)) return { fields: argumentsIn(inner).map((field) => fieldOf(field, depth)) };
  if (!/^map$/i.test(kind)) return undefined;
  const [key, value] = argumentsIn(inner).map((part) => sqlType(part, depth));
  return { key, value };
}

/** A type as SQL writes it, with the types that it holds. */
export function sqlType(written: string, depth = 0): DeclaredType | undefined {
  const name = written.trim();
  if (name.toLowerCase() === 'any') return undefined;
  if (depth > DEEPEST) return { name, means: [] };
  const bare = name.replace(/<.*>/s, '').toLowerCase();
  const family =
    typeFamily(bare) ?? OTHER_SPELLINGS.find(([spelling]) => spelling.test(bare.replace(/\s*\(.*/s, '')))?.[1];
  const parts = partsOf(name, depth + 1);
  return { name, means: family ? [family] : [], ...(parts ?? { hasDetail: /\(|tz$|zone$/i.test(name) }) };
}
