import { isValueMap, quoted } from '#core';
import { isRemote, mayLeaveFolder } from '../files/folder.js';
import { formatNamed, formatOfPath, isTableFormat } from '../read/formats.js';
import { inconclusive, NoStructure } from '../report/diagnostic.js';
import { DIALECT_KEYS, readDialect, unknownDialectKeys } from './dialect.js';
import type { Asset, Binding, Dialect } from './model.js';
import { type Keys, rejectNearMisses } from './near-miss.js';
import type { Node } from './node.js';
import { readTableSchema } from './table-schema.js';

const RESOURCE_KEYS: Keys = {
  decisive: ['schema', 'dialect', 'encoding', 'format', 'mediatype', 'innerpath', 'primaryKey', 'foreignKeys'],
  lookalikes: ['$schema', 'scheme', 'primaryKeys'],
};
const SPREADSHEETS: readonly unknown[] = ['xls', 'xlsx', 'ods'];

/** The schemas and dialects that are files of their own, by path. */
export type Linked = ReadonlyMap<string, Node>;

export interface Resource extends Omit<Asset, 'unsupported'> {
  readonly node: Node;
  readonly foreignKeys: readonly Node[];
}

function checkedPath(node: Node): string | undefined {
  const path = node.requiredText();
  if (path === undefined || !mayLeaveFolder(path)) return path;
  return node.reject(`${quoted(path)} leaves the package's folder; use a relative path without '..'`);
}

/** A schema or dialect, which is written in place or named by a path. */
function part(node: Node, linked: Linked): Node | NoStructure | undefined {
  if (node.isAbsent) return undefined;
  if (typeof node.value !== 'string') return node.isMap() ? node : undefined;
  const path = checkedPath(node);
  if (path === undefined) return undefined;
  const file = linked.get(path);
  if (file) return file.isMap() ? file : undefined;
  const reason = isRemote(path) ? 'is remote, and nothing is fetched' : 'is a file of its own, and none is opened';
  return inconclusive('LINK_NOT_FOLLOWED', `${quoted(path)} ${reason}; write it into the descriptor`);
}

function unsupportedOption(key: string): NoStructure {
  const message = `the option ${quoted(key)} is not supported, and may change how the file is read; use the keys of a Table Dialect`;
  return inconclusive('DIALECT_UNSUPPORTED', message);
}

function dialectOf(resource: Node, linked: Linked): Dialect {
  const base = { detectsDelimiter: false, encoding: resource.get('encoding').text() };
  const dialect = part(resource.get('dialect'), linked);
  if (!resource.get('layout').isAbsent) return { ...base, withoutNames: unsupportedOption('layout') };
  if (dialect === undefined || dialect instanceof NoStructure) return { ...base, withoutNames: dialect };
  // frictionless 5 nests the keys that are about CSV.
  const csv = dialect.get('csv');
  for (const owner of [dialect, csv]) rejectNearMisses(owner, DIALECT_KEYS);
  const [unknown] = unknownDialectKeys([...dialect.keys, ...csv.keys]);
  const read = readDialect((key) => (csv.get(key).isAbsent ? dialect : csv).get(key));
  return { ...base, ...read, ...(unknown !== undefined && { withoutNames: unsupportedOption(unknown) }) };
}

function pathsOf(resource: Node): Binding['paths'] {
  const path = resource.get(resource.get('path').isAbsent && resource.get('data').isAbsent ? 'url' : 'path');
  // frictionless 5 lists the later parts under a key of their own.
  const parts = [...path.oneOrMany(), ...resource.get('extrapaths').items()];
  const isInline = !resource.get('data').isAbsent;
  if (isInline === parts.length > 0) resource.reject("a resource needs either 'path' or 'data', and not both");
  if (isInline) return inconclusive('DATA_INLINE', 'the data is inline, and only files are checked; move it to one');
  return parts.flatMap((node) => checkedPath(node) ?? []);
}

function isTabular(resource: Node, { paths, layout }: Binding): boolean {
  const formats =
    layout.format !== undefined || paths instanceof NoStructure ? [layout.format] : paths.map(formatOfPath);
  return (
    resource.get('type').value === 'table' ||
    /tabular-data-resource/.test(String(resource.get('profile').text())) ||
    !resource.get('dialect').isAbsent ||
    formats.some((format) => isTableFormat(format) || SPREADSHEETS.includes(format))
  );
}

export function readResource(node: Node, linked: Linked, isTabularPackage: boolean): Resource {
  rejectNearMisses(node, RESOURCE_KEYS);
  const schema = part(node.get('schema'), linked);
  const layout = {
    format: formatNamed(node.get('format').text()) ?? formatNamed(node.get('mediatype').text()),
    zipEntry: node.get('innerpath').text(),
    dialect: dialectOf(node, linked),
  };
  const paths = pathsOf(node);
  const binding = { paths, allowsGlobs: false, isMultipart: Array.isArray(paths) && paths.length > 1, layout };
  // Foreign keys belong in the schema, but official examples put them beside it. Ignored, they would seem to pass.
  const keyOwners = schema === undefined || schema instanceof NoStructure ? [node] : [schema, node];
  return {
    node,
    name: node.get('name').requiredText() ?? '',
    aliases: [],
    isApplicable: schema !== undefined || isTabularPackage || isTabular(node, binding),
    ...readTableSchema(schema, node),
    binding,
    unchecked: ['bytes', 'hash']
      .filter((key) => !node.get(key).isAbsent)
      .map((key) => `its ${quoted(key)}, because only the start or end of a file is read`),
    foreignKeys: keyOwners.flatMap((owner) => owner.get('foreignKeys').maps()),
  };
}

/** The local files that a descriptor's schemas and dialects are in. */
export function linkedPaths(root: Node): string[] {
  const { value } = root.get('resources');
  return (Array.isArray(value) ? value.filter(isValueMap) : [])
    .flatMap(({ schema, dialect }) => [schema, dialect])
    .filter((path) => typeof path === 'string')
    .filter((path) => path.trim() !== '' && !isRemote(path) && !mayLeaveFolder(path));
}
