import { unescape as unescapePath } from 'node:querystring';
import { quoted } from '#core';
import type { Asset, DeclaredColumn, DeclaredType } from '../contract/model.js';
import type { ColumnType, Input, ObservedColumn, Structure } from '../read/observation.js';
import { type Diagnostic, NoStructure } from '../report/diagnostic.js';

const LOOKS: Partial<Record<ColumnType, RegExp>> = {
  integer: /^[+-]?\d+$/,
  number: /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i,
  boolean: /^(true|false)$/i,
  date: /^\d{4}-\d\d-\d\d$/,
  time: /^\d\d:\d\d/,
  timestamp: /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d.*)?$/,
};
const NO_VALUE = /^(__HIVE_DEFAULT_PARTITION__|null|none|nan|n\/?a|)$/i;

/** The columns that folders such as `year=2027` stand for, with their values. */
export function partitionsOf(path: string | null): Map<string, string> {
  const folders = (path ?? '').split(/[/\\]/).slice(0, -1);
  const pairs = folders.map((folder) => folder.split(/=(.*)/s).map((part) => unescapePath(part)));
  return new Map(pairs.flatMap(([name, value]) => (name && value !== undefined ? [[name, value]] : [])));
}

function looksLike(type: ColumnType, value: string): boolean {
  if (LOOKS[type]?.test(value) !== true) return false;
  if (type !== 'date' && type !== 'timestamp') return true;
  // `Date` refuses a 13th month, but moves the 30th of February into March.
  const day = value.slice(0, 10);
  return new Date(day).getUTCDate() === Number(day.slice(8));
}

function typeOfPartition(value: string, declared: DeclaredType | undefined): ColumnType {
  const fits = (type: ColumnType): boolean => NO_VALUE.test(value) || looksLike(type, value);
  return declared?.means.find(fits) ?? 'string';
}

function withPartitions(found: Structure, path: string | null, declared: readonly DeclaredColumn[]): Structure {
  const values = partitionsOf(path);
  const inFolders = declared.flatMap(({ name, type, isPartition }): ObservedColumn[] => {
    const value = values.get(name);
    const isInFolder = isPartition && value !== undefined && !found.columns.some((column) => column.name === name);
    return isInFolder ? [{ name, type: typeOfPartition(value, type) }] : [];
  });
  return { ...found, columns: [...found.columns, ...inFolders], partitions: inFolders.map(({ name }) => name) };
}

function inDeclaredCase(found: Structure, declared: readonly DeclaredColumn[]): Structure {
  const exact = new Set(declared.map(({ name }) => name));
  const spellings = new Map([...exact].map((name) => [name.toLowerCase(), name]));
  const spelt = (name: string): string => (exact.has(name) ? name : (spellings.get(name.toLowerCase()) ?? name));
  return found.header ? { ...found, columns: found.columns.map(({ name }) => ({ name: spelt(name) })) } : found;
}

/** A line is a header if much of it names columns, or if it has a word where a number or a date belongs. */
function looksLikeHeader(
  cells: readonly string[],
  header: readonly string[],
  declared: readonly DeclaredColumn[],
): boolean {
  const folded = (name: string): string => name.trim().toLowerCase();
  const names = new Set([...header, ...declared.map(({ name }) => name)].map(folded));
  const types = new Map(declared.map(({ name, type }) => [name, type?.means[0]]));
  const isOutOfPlace = (cell: string, index: number): boolean => {
    const type = types.get(header[index] ?? '');
    return (
      type !== undefined && type !== 'boolean' && type in LOOKS && /^\p{L}\D*$/u.test(cell) && !NO_VALUE.test(cell)
    );
  };
  return 2 * cells.filter((cell) => names.has(folded(cell))).length >= cells.length || cells.some(isOutOfPlace);
}

function asLaterPart(
  found: Structure,
  first: Input['found'] | undefined,
  declared: readonly DeclaredColumn[],
): Structure | NoStructure {
  if (!found.header || first === undefined || first instanceof NoStructure || !first.header) return found;
  const [cells = [], header = []] = [found, first].map(({ columns }) => columns.map(({ name }) => name));
  if (looksLikeHeader(cells, header, declared)) return found;
  if (cells.length !== header.length) {
    const message = `this part has no header, and its first row has ${cells.length} cells where the first part has ${header.length}`;
    return new NoStructure('Failed', 'PART_DIFFERS', message);
  }
  const note: Diagnostic = {
    code: 'PART_WITHOUT_HEADER',
    message: `this part begins with a row, so the header from ${quoted(header[0] ?? '')} on is the first part's`,
  };
  return { ...first, header: { ...first.header, notes: [note] } };
}

/** An asset's files with the columns that its layout gives them, beyond what each file says itself. */
export function underLayout({ columns, binding }: Asset, inputs: readonly Input[]): Input[] {
  const laidOut: Input[] = [];
  for (const { path, found } of inputs) {
    if (found instanceof NoStructure || columns instanceof NoStructure) {
      laidOut.push({ path, found });
      continue;
    }
    const spelt = binding.layout.dialect.ignoresCase ? inDeclaredCase(found, columns) : found;
    const whole = binding.isMultipart ? asLaterPart(spelt, laidOut[0]?.found, columns) : spelt;
    laidOut.push({ path, found: whole instanceof NoStructure ? whole : withPartitions(whole, path, columns) });
  }
  return laidOut;
}
