import type { Repo } from '#core';
import { type ColumnUse, columnName, type PortUse } from '#lineage';
import { isDbtTable } from '../models.js';
import { relationName } from './nodes.js';
import { type PortTable, tablesReadBy } from './port-tables.js';
import { type Analysed, analysedIn } from './relations.js';
import { stored } from './tables.js';

/** Each use that a node makes, also of a column that a helper only hands on with `*`, at that helper. */
function columnUses(nodes: readonly Analysed[]): { by: Analysed; use: ColumnUse }[] {
  const helpers = new Map(
    nodes.filter(({ node }) => node.table === undefined).map((one) => [relationName(one.node), one]),
  );
  const found = new Map<string, { by: Analysed; use: ColumnUse }>();
  const add = (by: Analysed, use: ColumnUse): void => {
    const key = `${by.node.key} ${columnName(use)}`;
    if (!found.has(key)) found.set(key, { by, use });
  };
  const addOrigins = (by: Analysed, isUsed: (column: string) => boolean): void => {
    for (const { name, from, line } of by.analysis.columns) {
      for (const { relation, column } of isUsed(name) ? from : []) add(by, { relation, column, line });
    }
  };
  for (const by of nodes) {
    for (const use of by.analysis.uses) add(by, use);
    for (const filter of by.analysis.filters) add(by, { ...filter, line: 1 });
    if (by.node.table !== undefined || by.node.type === 'snapshot') addOrigins(by, () => true);
  }
  for (const { use } of found.values()) {
    const helper = helpers.get(use.relation);
    if (helper) addOrigins(helper, (name) => name === use.column || use.column === '*');
  }
  return [...found.values()];
}

type Use = Omit<PortUse, 'product'>;

function seenInSql(repo: Repo, nodes: readonly Analysed[], tables: ReadonlyMap<string, PortTable>): Use[] {
  const reads = nodes.flatMap((by) =>
    by.analysis.reads.map(({ relation, line }) => ({ by, use: { relation, line, column: null } })),
  );
  return [...reads, ...columnUses(nodes)].flatMap(({ by: { node }, use }): Use[] => {
    const read = tables.get(use.relation);
    if (read === undefined) return [];
    const named = read.table.columns
      .map(({ name }) => name)
      .filter((name) => use.column === '*' || use.column === stored(repo, name));
    const common = {
      port: read.port,
      table: read.table.name,
      basis: 'sql',
      model: node.name,
      file: node.file,
      line: use.line,
    } as const;
    return (use.column === null ? [null] : named).map((column) => ({ ...common, column }));
  });
}

function notSeen({ input, port, table }: PortTable, isAssumed: boolean): Use[] {
  const common = { port, table: table.name, model: null, file: input.file };
  if (input.uses === undefined) {
    const columns = isAssumed ? [null, ...table.columns.map(({ name }) => name)] : [];
    return columns.map((column) => ({ ...common, column, basis: 'assumed', line: 1 }));
  }
  return input.uses
    .filter(({ name }) => name === table.name)
    .flatMap(({ at, columns }) => [{ name: null, at }, ...columns])
    .map(({ name, at }) => ({ ...common, column: name, basis: 'declared', line: at.position().line }));
}

export function usesOf(repo: Repo, folder: string): PortUse[] {
  const product = repo.product(folder);
  const tables = product ? tablesReadBy(repo, product) : new Map<string, PortTable>();
  if (product === undefined || tables.size === 0) return [];
  const nodes = analysedIn(repo, folder);
  const built = new Set(nodes.map(({ node }) => node.table));
  const isAssumed =
    product.tables.length === 0 ||
    !product.tables.every((table) => isDbtTable(table) && built.has(table.name)) ||
    nodes.some(({ analysis }) => analysis.unknown !== undefined);
  const uses = [...seenInSql(repo, nodes, tables), ...[...tables.values()].flatMap((read) => notSeen(read, isAssumed))];
  return uses.map((use) => ({ product: folder, ...use }));
}
