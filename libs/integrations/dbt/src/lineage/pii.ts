import { type Product, portsReadBy, type Repo, readsOf, remembered, type Table } from '#core';
import { type ColumnId, columnName, type PiiFlow, type Relation, spreader } from '#lineage';
import { OUTSIDE } from '../manifest/graph.js';
import { isDbtTable } from '../models.js';
import { analysisAt } from './analyse.js';
import { nodeAt, ownerOf } from './nodes.js';
import { analysedIn, portViews, relationOfNode } from './relations.js';
import { schemasNamed } from './schemas.js';
import { stored } from './tables.js';

export interface ProductPii {
  readonly flows: readonly PiiFlow[];
  /** The columns that something unknown leads to, where the product can see PII. */
  readonly unverified: readonly { readonly column: ColumnId; readonly through: string; readonly reason: string }[];
  /** One column of the PII that the product can see. */
  readonly visible?: ColumnId;
  /** Each `table.column` that is made from nothing unknown, and from no unmarked column of a Python table. */
  readonly traced: readonly string[];
}

function columnsOf(repo: Repo, relation: string, table: Table, pii: boolean | undefined): ColumnId[] {
  return table.columns
    .filter((column) => column.pii === pii)
    .map(({ name }) => ({ relation, column: stored(repo, name) }));
}

function markedIn(repo: Repo, { names, tables }: Product): ColumnId[] {
  return tables.flatMap((table) => columnsOf(repo, `${names?.privateSchema}.${table.name}`, table, true));
}

/** The marked columns of any product's table, by the name that it is read under. */
function markedAt(repo: Repo, relation: string): ColumnId[] {
  const [schema = '', name] = relation.split(/\.(.*)/s);
  const [owned] = schemasNamed(repo, schema.toLowerCase());
  const table = owned && repo.product(owned.owner)?.tables.find((one) => one.name === name);
  return table ? columnsOf(repo, relation, table, true) : [];
}

/** The product's models, and those outside the products that lead to them, with what the latter read. */
function modelsBehind(repo: Repo, folder: string): { own: Relation[]; outside: Relation[] } {
  const own = analysedIn(repo, folder).filter(({ node }) => node.type !== 'test');
  const keys = new Set(own.flatMap(({ analysis }) => analysis.reads.flatMap(({ node }) => node ?? [])));
  const outside: Relation[] = [];
  const isNear = new Set([...keys].filter((key) => ownerOf(key) === OUTSIDE));
  for (const key of isNear) {
    const [node, analysis] = [nodeAt(repo, key), analysisAt(repo, key)];
    if (node) outside.push(relationOfNode(repo, { node, analysis }));
    for (const read of analysis.reads) if (read.node && ownerOf(read.node) !== folder) isNear.add(read.node);
  }
  return { own: own.map((one) => relationOfNode(repo, one)), outside };
}

function unknownColumns(relations: readonly Relation[]): ColumnId[] {
  return relations.flatMap(({ name: relation, columns }) =>
    columns
      .filter(({ unknown, pii }) => unknown !== undefined && pii === undefined)
      .map(({ name }) => ({ relation, column: name })),
  );
}

const NO_PII: ProductPii = { flows: [], unverified: [], traced: [] };

export const piiOf = remembered('dbt-pii', (repo, folder): ProductPii => {
  const product = repo.product(folder);
  if (!product?.tables.some(isDbtTable)) return NO_PII;
  const { own, outside } = modelsBehind(repo, folder);
  const seen = new Set(readsOf(repo, folder).flatMap(({ from, port }) => (port?.seesPii ? from : [])));
  const ports = [
    ...portsReadBy(repo, product)
      .map(({ port }) => port)
      .filter(({ name }) => seen.has(name)),
    ...product.outputs,
  ];
  // Who builds a model outside the products is not known, so no mask can be relied on there.
  const unmasked = outside.flatMap(({ reads }) => reads.flatMap((read) => markedAt(repo, read)));
  const inPorts = ports.flatMap((port) =>
    port.tables.flatMap((table) => columnsOf(repo, `${port.name}.${table.name}`, table, true)),
  );
  const origins = [
    ...new Map([...inPorts, ...markedIn(repo, product), ...unmasked].map((one) => [columnName(one), one])).values(),
  ];
  if (origins.length === 0 && seen.size === 0) return NO_PII;
  const relations = [...own, ...outside];
  // A model may also read the product's own tables through its port.
  const spread = spreader([...relations, ...portViews(repo, product)]);
  const isOwn = new Set(own.map(({ name }) => name));
  const inProduct = (path: readonly ColumnId[]): boolean => isOwn.has(path.at(-1)?.relation ?? '');
  const flows = origins.flatMap((origin) => spread([origin]).filter((path) => path.length > 1 && inProduct(path)));

  const reasons = new Map(
    relations.flatMap(({ name, model, columns }) =>
      columns.map((column) => [`${name}.${column.name}`, { through: model ?? name, reason: column.unknown ?? '' }]),
    ),
  );
  const mayLeadOutside = unmasked.length > 0 || outside.some(({ reads }) => reads.some((read) => isOwn.has(read)));
  const doubted = spread(unknownColumns(mayLeadOutside ? relations : own)).filter(inProduct);
  const unverified = (origins.length > 0 ? doubted : []).flatMap((path) => {
    const [first, column] = [path[0], path.at(-1)];
    const cause = first && reasons.get(columnName(first));
    return cause && column ? [{ column, ...cause }] : [];
  });
  const unstated = product.tables
    .filter((table) => !isDbtTable(table))
    .flatMap((table) => columnsOf(repo, `${product.names?.privateSchema}.${table.name}`, table, undefined));
  const untraced = new Set([...doubted, ...spread(unstated)].flatMap((path) => path.slice(-1).map(columnName)));
  const made = new Set(own.flatMap(({ name, columns }) => columns.map((column) => `${name}.${column.name}`)));
  const traced = product.tables.flatMap((table) =>
    table.columns.flatMap(({ name }) => {
      const id = `${product.names?.privateSchema}.${table.name}.${stored(repo, name)}`;
      return made.has(id) && !untraced.has(id) ? `${table.name}.${name}` : [];
    }),
  );
  const [visible] = origins;
  return {
    flows: flows.map((path) => ({ path })),
    unverified,
    ...(visible && { visible }),
    traced: seen.size > 0 ? traced : [],
  };
});
