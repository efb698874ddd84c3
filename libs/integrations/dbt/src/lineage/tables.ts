import { posix } from 'node:path';
import { parse as parseCsv } from 'csv-parse/sync';
import { groupBy, perRepo, type Repo, remembered, sortedBy } from '#core';
import { storedName } from '#lineage';
import { readText } from '../folders.js';
import { type GraphSource, graphOf, manifestFile, OUTSIDE } from '../manifest/graph.js';
import { isObject } from '../manifest/parse.js';
import { nodeAt, nodeIndex, relationName } from './nodes.js';
import { schemasNamed } from './schemas.js';
import { tableOfSource } from './targets.js';
import { warehouseOf } from './warehouse.js';

/** What is known of a table from its name alone. */
export interface KnownTable {
  readonly relation: string;
  /** The key of the node that builds it. */
  readonly node?: string;
  readonly columns?: readonly string[];
  /** False where `columns` are a description, which may leave some out. */
  readonly isContract?: true;
  /** It is in a product's schema, where the product is not known to put it. */
  readonly isStray?: true;
}

export function stored(repo: Repo, name: string, isQuoted = true): string {
  const { dialect } = warehouseOf(repo);
  return dialect ? storedName(name, isQuoted, dialect) : name;
}

export function catalogFile(repo: Repo): string {
  return posix.join(posix.dirname(manifestFile(repo)), 'catalog.json');
}

/** The columns of each source in what `dbt docs generate` last wrote. */
export const catalogColumns = remembered('dbt-catalog', (repo): Record<string, string[]> => {
  let catalog: unknown;
  try {
    catalog = JSON.parse(readText(repo.files, catalogFile(repo)) ?? '{}');
  } catch (cause) {
    if (!(cause instanceof SyntaxError)) throw cause;
  }
  const sources = Object.entries(isObject(catalog) && isObject(catalog.sources) ? catalog.sources : {});
  const columnsOf = (source: unknown): string[] =>
    Object.keys(isObject(source) && isObject(source.columns) ? source.columns : {});
  return Object.fromEntries(sortedBy(sources, ([id]) => id).map(([id, source]) => [id, columnsOf(source)]));
});

export function sourceColumns(repo: Repo, { id, columns = {} }: GraphSource): string[] {
  const built = (catalogColumns(repo)[id] ?? []).map((name) => stored(repo, name));
  const described = Object.entries(columns).map(([name, { quote }]) => stored(repo, name, quote === true));
  return built.length > 0 ? built : described;
}

/** The sources that are on no product's schema, by their table's name in lower case. */
export const outsideSources = perRepo('dbt-outside-sources', (repo) => {
  const placed = sortedBy(graphOf(repo).sources.values(), ({ id }) => id).map((source) => ({
    source,
    table: tableOfSource(repo, source),
  }));
  const outside = placed.filter(({ table }) => schemasNamed(repo, table.schema.toLowerCase()).length === 0);
  return groupBy(outside, ({ table }) => relationName(table).toLowerCase());
});

/** The header of a seed, by the key of its node. `null` for any other node, and for a file that is not CSV. */
export const seedColumns = remembered('dbt-seed-columns', (repo, key): string[] | null => {
  const node = nodeAt(repo, key);
  if (node?.type !== 'seed' || node.code !== undefined) return null;
  const start = (readText(repo.files, node.file) ?? '').slice(0, 2 ** 16);
  try {
    const [header] = parseCsv(start, { to: 1, delimiter: node.config.delimiter ?? ',' });
    return header?.map((name) => stored(repo, name)) ?? null;
  } catch {
    return null;
  }
});

function outsideTable(repo: Repo, name: string): KnownTable {
  const [node] = nodeIndex(repo, OUTSIDE).byRelation.get(name.toLowerCase()) ?? [];
  if (node) return { relation: relationName(node), node: node.key };
  const [first, ...others] = outsideSources(repo).get(name.toLowerCase()) ?? [];
  if (first === undefined) return { relation: name };
  const columns = [...new Set([first, ...others].flatMap(({ source }) => sourceColumns(repo, source)))];
  return { relation: relationName(first.table), ...(columns.length > 0 && { columns }) };
}

/** Takes `[schema, table]` as JSON. */
const tableAt = remembered('dbt-table', (repo, key): KnownTable => {
  const [schema = '', name = ''] = JSON.parse(key) as string[];
  const [owned] = schemasNamed(repo, schema.toLowerCase());
  const product = owned && repo.product(owned.owner);
  if (!owned || !product) return outsideTable(repo, `${schema}.${name}`);
  const tables =
    owned.of === 'port' ? product.outputs.find((port) => port.name === owned.name)?.tables : product.tables;
  const table = tables?.find((one) => stored(repo, one.name).toLowerCase() === stored(repo, name).toLowerCase());
  // A published table is a copy of the private one.
  const relation = `${owned.of === 'port' ? owned.name : product.names?.privateSchema}.${table?.name ?? name}`;
  if (table) {
    const columns = table.columns.map((column) => stored(repo, column.name));
    return table.complete ? { relation, columns, isContract: true } : { relation };
  }
  const [node] =
    (owned.of === 'private schema' && nodeIndex(repo, owned.owner).byRelation.get(relation.toLowerCase())) || [];
  return node ? { relation: relationName(node), node: node.key } : { relation, isStray: true };
});

export function knownTable(repo: Repo, schema: string, name: string): KnownTable {
  return tableAt(repo, JSON.stringify([schema, name]));
}
