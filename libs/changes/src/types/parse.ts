/** A column type with one name for all its spellings. */
export interface SqlType {
  /** For a type that is not known here, all its text, in lower case apart from what is quoted. */
  readonly name: string;
  /** Its length, or its precision and scale. */
  readonly sizes: readonly number[];
  /** Such as `[]` for an array; otherwise empty. */
  readonly dimensions: string;
}

type Spellings = Readonly<Record<string, readonly string[]>>;

const EVERYWHERE: Spellings = {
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

/** A bare `float` is 8 bytes on Postgres and 4 on DuckDB, which also has a single type for all text. */
const BY_WAREHOUSE: ReadonlyMap<string, Spellings> = new Map<string, Spellings>([
  ['postgres', { 'double precision': ['float'], varbit: ['bit varying'] }],
  [
    'duckdb',
    {
      tinyint: ['int1'],
      smallint: ['short', 'int16'],
      integer: ['signed', 'int32'],
      bigint: ['long', 'int64'],
      hugeint: ['int128'],
      real: ['float'],
      'double precision': ['double'],
      boolean: ['logical'],
      varchar: ['text', 'string', 'char', 'character', 'bpchar'],
      timestamp: ['datetime'],
      blob: ['bytea', 'binary', 'varbinary'],
    },
  ],
]);

const REAL_BITS = 24;
const DUCKDB_NUMERIC = [18, 3];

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

function usualName(name: string, warehouse: string): string {
  const spellings = [BY_WAREHOUSE.get(warehouse) ?? {}, EVERYWHERE].flatMap((table) => Object.entries(table));
  return spellings.find(([, others]) => others.includes(name))?.[0] ?? name;
}

function scalarType(text: string, warehouse: string): Omit<SqlType, 'dimensions'> {
  const [, start, numbers, end = ''] = /^([\w ]+)(?:\((\d+(?:,\d+)?)\)([\w ]*))?$/.exec(text) ?? [];
  if (start === undefined) return { name: text, sizes: [] };
  const sizes = numbers?.split(',').map(Number) ?? [];
  const [first, scale = 0] = sizes;
  if (start === 'float' && first !== undefined) {
    return { name: first > REAL_BITS ? 'double precision' : 'real', sizes: [] };
  }
  const name = usualName(`${start} ${end}`.trim(), warehouse);
  if (name === 'numeric' && first !== undefined) return { name, sizes: [first, scale] };
  if (name === 'numeric' && warehouse === 'duckdb') return { name, sizes: DUCKDB_NUMERIC };
  return { name, sizes: name === 'char' && first === undefined ? [1] : sizes };
}

export function parseType(written: string, warehouse: string): SqlType {
  const text = tidied(written).replace(/(?: |(?<=\)))array$/, '[]');
  const dimensions = /(?:\[\d*\])+$/.exec(text)?.[0] ?? '';
  return { ...scalarType(text.slice(0, text.length - dimensions.length), warehouse), dimensions };
}
