import { parseType } from '../types/parse.js';
import { integerRange } from '../types/relate.js';

const LOGICAL_TYPES: Readonly<Record<string, readonly string[]>> = {
  string: ['text', 'varchar', 'char', 'bpchar', 'citext', 'uuid', 'enum', 'json', 'jsonb', 'bytea', 'blob'],
  number: ['numeric', 'real', 'double precision', 'double', 'float'],
  boolean: ['boolean'],
  date: ['date'],
  timestamp: ['timestamp', 'timestamptz', 'timestamp_s', 'timestamp_ms', 'timestamp_ns'],
  time: ['time', 'timetz'],
  object: ['struct', 'row', 'map'],
};

function logicalTypeOf(name: string): string | undefined {
  if (integerRange(name)) return 'integer';
  const [head = ''] = name.split('(');
  return Object.keys(LOGICAL_TYPES).find((logical) => LOGICAL_TYPES[logical]?.includes(head));
}

/** The keys of an ODCS property that tell its logical type. A type that the standard has no word for gets none. */
export function logicalKeys(physicalType: string, warehouse: string): object {
  const { name, sizes, dimensions } = parseType(physicalType, warehouse);
  const logicalType = logicalTypeOf(name);
  const [maxLength] = logicalType === 'string' ? sizes : [];
  const scalar = { logicalType, logicalTypeOptions: maxLength === undefined ? undefined : { maxLength } };
  return (dimensions.match(/\[/g) ?? []).reduce<object>((items) => ({ logicalType: 'array', items }), scalar);
}
