import { posix } from 'node:path';

const DELIMITERS = new Map([
  ['csv', ','],
  ['tsv', '\t'],
  ['tab', '\t'],
  ['psv', '|'],
]);
const ALIASES = new Map([
  ['text/csv', 'csv'],
  ['application/csv', 'csv'],
  ['text/tsv', 'tsv'],
  ['text/tab-separated-values', 'tsv'],
  ['text/plain', 'txt'],
  ['application/vnd.apache.parquet', 'parquet'],
  ['application/x-parquet', 'parquet'],
  ['application/parquet', 'parquet'],
  ['pq', 'parquet'],
  ['parq', 'parquet'],
]);
/** They say how a file is packed, or nothing at all, so the format must come from elsewhere. */
const SAYS_NOTHING = /^(application\/(x-)?)?(gz|gzip|zip|octet-stream|\d*)$/;
const PLAIN_TEXT = ['txt', 'dat'];
const OTHER_DATA = /^(json|jsonl|ndjson|geojson|xml|avro|orc|arrow|feather|xlsx?|ods|bz2|xz|zst)$/;

/** One spelling for a declared format, a media type or an extension. */
export function formatNamed(name: string | undefined): string | undefined {
  const bare = (name ?? '')
    .toLowerCase()
    .replace(/^\.|\.(gz|zip)$|;.*/gs, '')
    .trim();
  return SAYS_NOTHING.test(bare) ? undefined : (ALIASES.get(bare) ?? bare);
}

export function formatOfPath(path: string): string | undefined {
  return formatNamed(posix.extname(path.replace(/\.(gz|gzip|zip)$/i, '')));
}

export function delimiterOf(format: string | undefined): string | undefined {
  return DELIMITERS.get(format ?? '');
}

export function isTableFormat(format: string | undefined): boolean {
  return format === 'parquet' || delimiterOf(format) !== undefined;
}

export function isReadable(format: string): boolean {
  return isTableFormat(format) || PLAIN_TEXT.includes(format);
}

/** False for an extension such as `txt`, `out` or `2027-01-01`, under which anything may be saved. */
export function namesDataFormat(format: string | undefined): boolean {
  return isTableFormat(format) || OTHER_DATA.test(format ?? '');
}
