import type { Repo, TypeSystem } from '#core';

/** A column type with one name for all its spellings. */
export interface SqlType {
  /** For a type that is not known here, all its text, in lower case apart from what is quoted. */
  readonly name: string;
  /** Its length, or its precision and scale. */
  readonly sizes: readonly number[];
  /** Such as `[]` for an array; otherwise empty. */
  readonly dimensions: string;
}

const STANDARD_SPELLINGS: TypeSystem['spellings'] = {
  smallint: ['int2'],
  integer: ['int', 'int4'],
  bigint: ['int8'],
  numeric: ['decimal', 'dec'],
  real: ['float4'],
  'double precision': ['float8'],
  boolean: ['bool'],
  varchar: ['character varying', 'char varying'],
  char: ['character'],
  timestamp: ['timestamp without time zone'],
  timestamptz: ['timestamp with time zone'],
  time: ['time without time zone'],
  timetz: ['time with time zone'],
};

const REAL_BITS = 24;

function tidied(text: string): string {
  return text
    .replace(
      /('[^']*'|"[^"]*")|[^'"]+/g,
      (part, quoted?: string) =>
        quoted ??
        part
          .toLowerCase()
          .replace(/\s+/g, ' ')
          .replace(/ ?([(),[\]]) ?/g, '$1'),
    )
    .trim();
}

function usualName(name: string, types: TypeSystem | undefined): string {
  const spellings = [types?.spellings ?? {}, STANDARD_SPELLINGS].flatMap((table) => Object.entries(table));
  return spellings.find(([, others]) => others.includes(name))?.[0] ?? name;
}

function scalarType(text: string, types: TypeSystem | undefined): Omit<SqlType, 'dimensions'> {
  const [, start, numbers, end = ''] = /^([\w ]+)(?:\((\d+(?:,\d+)?)\)([\w ]*))?$/.exec(text) ?? [];
  if (start === undefined) return { name: text, sizes: [] };
  const sizes = numbers?.split(',').map(Number) ?? [];
  const [first, scale = 0] = sizes;
  if (start === 'float' && first !== undefined) {
    return { name: first > REAL_BITS ? 'double precision' : 'real', sizes: [] };
  }
  const name = usualName(`${start} ${end}`.trim(), types);
  if (types?.ignoresSizes?.includes(name)) return { name, sizes: [] };
  if (name === 'numeric' && first !== undefined) return { name, sizes: [first, scale] };
  if (first !== undefined) return { name, sizes };
  const defaults = new Map(Object.entries({ char: [1], ...types?.defaultSizes }));
  return { name, sizes: defaults.get(name) ?? [] };
}

export function parseType(written: string, types: TypeSystem | undefined): SqlType {
  const text = tidied(written).replace(/(?: |(?<=\)))array$/, '[]');
  const dimensions = /(?:\[\d*\])+$/.exec(text)?.[0] ?? '';
  return { ...scalarType(text.slice(0, text.length - dimensions.length), types), dimensions };
}

/** `undefined` where the repo's warehouse is unknown, or keeps to standard SQL. */
export function typesOf({ registry, root }: Repo): TypeSystem | undefined {
  return registry.warehouses.get(root.warehouse.value)?.types;
}
