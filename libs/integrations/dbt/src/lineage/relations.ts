import type { Product, Repo, Site, Table } from '#core';
import type { Place, Relation, RelationColumn } from '#lineage';
import { OUTSIDE } from '../manifest/graph.js';
import { isDbtTable } from '../models.js';
import { summaryOf } from '../summary.js';
import { analysisAt } from './analyse.js';
import type { Analysis } from './analysis.js';
import { type DbtNode, nodesOf, relationName } from './nodes.js';
import { tablesReadBy } from './port-tables.js';
import { outsideSources, sourceColumns, stored } from './tables.js';

export interface Analysed {
  readonly node: DbtNode;
  readonly analysis: Analysis;
}

const NO_ROWS_CHOSEN = { filters: [], uses: [] };

export function analysedNodes(repo: Repo, owner: string): Analysed[] {
  return nodesOf(repo, owner).map((node) => ({ node, analysis: analysisAt(repo, node.key) }));
}

/** A node is unknown too if another one writes into its table, or into a table that it reads and no node builds. */
function withWrites(nodes: readonly Analysed[]): Analysed[] {
  const writers = new Map(
    nodes.flatMap(({ node, analysis }) =>
      analysis.writes.filter((name) => name !== relationName(node)).map((name) => [name, node.name] as const),
    ),
  );
  const built = new Set(nodes.map(({ node }) => relationName(node)));
  return nodes.map(({ node, analysis }) => {
    const own = relationName(node);
    const unbuilt = analysis.reads.map(({ relation }) => relation).filter((name) => !built.has(name));
    const written = [own, ...unbuilt].find((name) => writers.has(name));
    if (written === undefined) return { node, analysis };
    const reason = `${writers.get(written)} writes into ${written === own ? 'its table' : `${written}, which it reads`}`;
    const columns = analysis.columns.map((column) => ({ unknown: reason, ...column }));
    return { node, analysis: { unknown: { reason, line: 1 }, ...analysis, columns } };
  });
}

/** The nodes of a product that some run builds. A product without dbt tables has no use for the manifest. */
export function analysedIn(repo: Repo, folder: string): Analysed[] {
  if (!summaryOf(repo, folder).usesDbt) return [];
  return withWrites(analysedNodes(repo, folder).filter(({ analysis }) => analysis.isEnabled));
}

export function tableOf(product: Product | undefined, { table }: DbtNode): Table | undefined {
  return table === undefined ? undefined : product?.tables.find(({ name }) => name === table);
}

/** Finding the line of a YAML key means parsing its file again, so it waits until it is asked for. */
function placed<T extends object>(at: Site, item: T): T & Place {
  const line = { enumerable: true, get: (): number => at.position().line };
  return Object.defineProperty({ ...item, file: at.file }, 'line', line) as T & Place;
}

export function relationOfNode(repo: Repo, { node, analysis }: Analysed): Relation {
  const { file } = node;
  const contract = node.table === undefined ? [] : (tableOf(repo.product(node.owner), node)?.columns ?? []);
  const marks = new Map(contract.map(({ name, pii }) => [stored(repo, name), pii]));
  const rest = analysis.columns.find(({ name }) => name === '*');
  const given = new Set(analysis.columns.map(({ name }) => name));
  // Of a model that is not understood, the contract still says which columns there are.
  const others = rest ? [...marks.keys()].filter((name) => !given.has(name)).map((name) => ({ ...rest, name })) : [];
  const listed = analysis.columns.filter((column) => column !== rest || contract.length === 0);
  const columns = [...listed, ...others].map((column): RelationColumn => {
    const pii = marks.get(column.name);
    return { ...column, file, ...(pii !== undefined && { pii }) };
  });
  const { unknown, filters, uses, reads } = analysis;
  return {
    name: relationName(node),
    kind: node.type === 'test' ? 'model' : node.type,
    product: node.owner === OUTSIDE ? null : node.owner,
    model: node.name,
    file,
    line: unknown?.line ?? 1,
    resolved: unknown === undefined,
    reason: unknown?.reason ?? null,
    columns,
    filters,
    uses,
    reads: reads.map(({ relation }) => relation),
  };
}

function contractColumns(
  repo: Repo,
  table: Table,
  describe: (name: string) => Pick<RelationColumn, 'from' | 'unknown'>,
): RelationColumn[] {
  return table.columns.map(({ name: written, pii, at }) => {
    const name = stored(repo, written);
    return placed(at.child('name'), { name, ...describe(name), ...(pii !== undefined && { pii }) });
  });
}

function privateName({ names, folder }: Product, table: string): string {
  return `${names?.privateSchema ?? folder}.${table}`;
}

function unreadTable(repo: Repo, product: Product, table: Table): Relation {
  const reason = isDbtTable(table)
    ? 'no enabled model builds it'
    : `the executor ${table.settings.executor.value} builds it`;
  const inPorts = [...tablesReadBy(repo, product)].flatMap(([relation, { input, table: read }]) => {
    const declared = input.uses?.filter(({ name }) => name === read.name);
    const uses = (declared ?? []).flatMap(({ columns }) => columns.map(({ name }) => stored(repo, name)));
    return declared?.length === 0 ? [] : { relation, uses };
  });
  return placed(table.at.child('name'), {
    name: privateName(product, table.name),
    kind: 'table',
    product: product.folder,
    model: null,
    resolved: false,
    reason,
    columns: contractColumns(repo, table, () => ({ from: [], unknown: reason })),
    filters: [],
    uses: inPorts.flatMap(({ relation, uses }) => uses.map((column) => ({ relation, column, line: 1 }))),
    reads: [
      ...table.build.needs.map(({ name }) => privateName(product, name)),
      ...inPorts.map(({ relation }) => relation),
    ],
  } as const);
}

function portView(repo: Repo, product: Product, table: Table): Relation {
  const relation = privateName(product, table.name);
  return placed(table.at.child('name'), {
    name: `${table.port}.${table.name}`,
    kind: 'port',
    product: product.folder,
    model: null,
    resolved: true,
    reason: null,
    columns: contractColumns(repo, table, (column) => ({ from: [{ relation, column, flow: 'copied' }] })),
    ...NO_ROWS_CHOSEN,
    reads: [relation],
  } as const);
}

export function portViews(repo: Repo, product: Product): Relation[] {
  return product.tables.filter(({ isOutput }) => isOutput).map((table) => portView(repo, product, table));
}

function sourceRelations(repo: Repo): Relation[] {
  return [...outsideSources(repo).values()].flatMap(([first]): Relation[] => {
    if (first === undefined) return [];
    const place = { file: first.source.original_file_path ?? '', line: 1 };
    const columns = sourceColumns(repo, first.source).map((name) => ({ name, from: [], ...place }));
    const known = { resolved: true, reason: null, columns, ...NO_ROWS_CHOSEN, reads: [] };
    return [{ name: relationName(first.table), kind: 'source', product: null, model: null, ...place, ...known }];
  });
}

export function relationsOf(repo: Repo, folder: string | null): Relation[] {
  if (folder === null) {
    const built = analysedNodes(repo, OUTSIDE).filter(({ analysis }) => analysis.isEnabled);
    return [...built.map((one) => relationOfNode(repo, one)), ...sourceRelations(repo)];
  }
  const product = repo.product(folder);
  if (product === undefined) return [];
  const nodes = analysedIn(repo, folder).filter(({ node }) => node.type !== 'test');
  const built = new Set(nodes.map(({ node }) => node.table));
  return [
    ...product.tables.filter(({ name }) => !built.has(name)).map((table) => unreadTable(repo, product, table)),
    ...nodes.map((one) => relationOfNode(repo, one)),
    ...portViews(repo, product),
  ];
}
