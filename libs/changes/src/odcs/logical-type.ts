import { type TypeFamily, type TypeSystem, typeFamily } from '#core';
import { parseType } from '../types/parse.js';

const LOGICAL_TYPES: Readonly<Partial<Record<TypeFamily, string>>> = {
  string: 'string',
  json: 'string',
  binary: 'string',
  integer: 'integer',
  number: 'number',
  boolean: 'boolean',
  date: 'date',
  timestamp: 'timestamp',
  time: 'time',
  object: 'object',
  map: 'object',
};

/** The keys of an ODCS property that tell its logical type. A type that the standard has no word for gets none. */
export function logicalKeys(physicalType: string, types: TypeSystem | undefined): object {
  const { name, sizes, dimensions } = parseType(physicalType, types);
  const family = typeFamily(name);
  const logicalType = family && LOGICAL_TYPES[family];
  const [maxLength] = logicalType === 'string' ? sizes : [];
  const scalar = { logicalType, logicalTypeOptions: maxLength === undefined ? undefined : { maxLength } };
  return (dimensions.match(/\[/g) ?? []).reduce<object>((items) => ({ logicalType: 'array', items }), scalar);
}
