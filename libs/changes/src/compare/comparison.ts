import { type Column, listingOf, type OutputPort, type Product, type Repo, type Site, type Table } from '#core';
import type { Lineage } from '#lineage';
import type { Place } from '../model.js';
import { byName, pair, type Versions } from './difference.js';

interface Scope {
  readonly repos: Versions<Repo>;
  /** The products whose contracts are compared. */
  readonly folders: readonly string[];
  /** `YYYY-MM-DD` */
  readonly today: string;
  readonly lineageOf: (repo: Repo) => Lineage;
}

export interface Kept<T> extends Versions<T> {
  readonly place: Place;
}

export type KeptPort = Kept<OutputPort> & { readonly products: Versions<Product> };
type KeptTable = Kept<Table> & { readonly ports: Versions<OutputPort> };
export type KeptColumn = Kept<Column> & Pick<KeptTable, 'ports'> & { readonly tables: Versions<Table> };

export type Level = 'product' | 'port' | 'table' | 'column';

export interface Addition {
  readonly level: Level;
  readonly place: Place;
  readonly at: Site;
}

/** Its `at` is what survives around it. */
export interface Removal extends Addition {
  /** The date from which the base allows it. */
  readonly deprecated: string | undefined;
  /** A guess: the new column in the removed column's position. */
  readonly renamedTo?: string | undefined;
}

/** The two repos' contracts, paired by name. What lies within an addition or a removal is not listed again. */
export interface Comparison extends Scope {
  readonly kept: { products: Kept<Product>[]; ports: KeptPort[]; tables: KeptTable[]; columns: KeptColumn[] };
  readonly added: Addition[];
  readonly removed: Removal[];
}

/** A column may go on its own date or on its table's. */
export function removalDate(...parts: readonly { readonly deprecated: string | undefined }[]): string | undefined {
  return parts.flatMap(({ deprecated }) => deprecated ?? []).sort()[0];
}

/** Ports are deprecated once all their tables are, and may go with the last of them. */
function deprecationOf(ports: readonly OutputPort[]): string | undefined {
  const dates = ports.flatMap(({ tables }) => tables.flatMap(({ deprecated }) => deprecated ?? []));
  return dates.length === ports.flatMap(({ tableFiles }) => tableFiles).length ? dates.sort().at(-1) : undefined;
}

function pairColumns(into: Comparison, { place, ports, ...tables }: KeptTable): void {
  const { before, after } = tables;
  const within = ({ name }: Column) => ({ level: 'column', place: { ...place, column: name } }) as const;
  const { removed, added, kept } = pair(before.columns, after.columns, byName);
  for (const column of removed) {
    const renamedTo = added.find((other) => other === after.columns[before.columns.indexOf(column)])?.name;
    const deprecated = removalDate(column, before);
    into.removed.push({ ...within(column), at: after.at.child('columns'), deprecated, renamedTo });
  }
  for (const column of added) into.added.push({ ...within(column), at: column.at });
  for (const columns of kept) into.kept.columns.push({ ...columns, place: within(columns.after).place, ports, tables });
}

function pairTables(into: Comparison, { place, before, after }: KeptPort): void {
  const within = ({ name }: Table) => ({ level: 'table', place: { ...place, table: name } }) as const;
  const { removed, added, kept } = pair(before.tables, after.tables, byName);
  // A table that the base has in a file that cannot be read is not new.
  const isNew = ({ file }: Table): boolean =>
    !before.tableFiles.includes(file) || before.tables.some((table) => table.file === file);
  for (const table of removed) into.removed.push({ ...within(table), at: after.at, deprecated: table.deprecated });
  for (const table of added.filter(isNew)) into.added.push({ ...within(table), at: table.at.child('name') });
  for (const tables of kept) {
    into.kept.tables.push({ ...tables, place: within(tables.after).place, ports: { before, after } });
  }
}

function pairPorts(into: Comparison, { place, ...products }: Kept<Product>): void {
  const { before, after } = products;
  const within = ({ name }: OutputPort) => ({ level: 'port', place: { ...place, port: name } }) as const;
  const { removed, added, kept } = pair(before.outputs, after.outputs, byName);
  for (const port of removed) {
    into.removed.push({ ...within(port), at: after.at.child('outputs'), deprecated: deprecationOf([port]) });
  }
  for (const port of added) into.added.push({ ...within(port), at: listingOf(after, port) });
  for (const ports of kept) into.kept.ports.push({ ...ports, place: within(ports.after).place, products });
}

function pairProduct(into: Comparison, folder: string): void {
  const { repos } = into;
  const [before, after] = [repos.before.product(folder), repos.after.product(folder)];
  const where = { level: 'product', place: { product: folder } } as const;
  if (before && after) into.kept.products.push({ place: where.place, before, after });
  else if (after) into.added.push({ ...where, at: after.at.child('name') });
  else {
    const deprecated = deprecationOf(before?.outputs ?? []);
    into.removed.push({ ...where, at: repos.after.root.productsDir.at, deprecated });
  }
}

export function compare(scope: Scope): Comparison {
  const kept: Comparison['kept'] = { products: [], ports: [], tables: [], columns: [] };
  const comparison: Comparison = { ...scope, kept, added: [], removed: [] };
  for (const folder of scope.folders) pairProduct(comparison, folder);
  for (const products of kept.products) pairPorts(comparison, products);
  for (const ports of kept.ports) pairTables(comparison, ports);
  for (const tables of kept.tables) pairColumns(comparison, tables);
  return comparison;
}

/** The ports that a place is in, or that it holds. */
export function portsAt(repo: Repo, { product, port }: Place): OutputPort[] {
  const outputs = product === undefined ? [] : (repo.product(product)?.outputs ?? []);
  return outputs.filter(({ name }) => port === undefined || name === port);
}
