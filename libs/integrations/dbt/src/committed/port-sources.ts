import { type Product, perRepo, type Repo, remembered } from '#core';
import { folderOf } from '../folders.js';
import { renderSources, type Source } from '../render/sources.js';
import { summaries } from '../summary.js';
import type { WantedFile } from './product-files.js';

/**
 * The ports that each product declares as sources; `undefined` for a product where that cannot be told.
 * dbt rejects a table that is declared twice, so a port goes to the first of its readers that has dbt tables.
 */
const portsByProduct = perRepo('dbt-source-owners', (repo) => {
  const claims = new Map<string, 'sure' | 'in doubt'>();
  const declared = new Map<string, string[] | undefined>();
  for (const { folder, usesDbt, reads } of summaries(repo)) {
    const open = reads.filter(({ port }) => claims.get(port) !== 'sure');
    const isKnown = usesDbt !== undefined && open.every(({ port, isSure }) => isSure && !claims.has(port));
    declared.set(folder, isKnown ? open.map(({ port }) => port) : undefined);
    for (const { port, isSure } of open) claims.set(port, usesDbt && isSure ? 'sure' : 'in doubt');
  }
  return declared;
});

export const portsDeclaredBy = remembered('dbt-source-ports', (repo, folder) => portsByProduct(repo).get(folder));

function sourceOn(repo: Repo, reader: Product, name: string): Source | undefined {
  const port = repo.portReadBy(reader, name)?.port;
  // Each table file must have given a table of a name of its own.
  if (!port?.readable || new Set(port.tables.map((table) => table.name)).size < port.tableFiles.length)
    return undefined;
  return port.tables.every((table) => table.complete) ? { schema: name, tables: port.tables } : undefined;
}

/** Empty where a file that they are made from cannot be used. */
export function portSources(repo: Repo, product: Product): Source[] {
  const sources = (portsDeclaredBy(repo, product.folder) ?? []).map((port) => sourceOn(repo, product, port));
  return sources.every((source) => source !== undefined) ? sources : [];
}

export function sourcesPath(product: Product): string {
  return `${folderOf(product, 'models')}/_sources.yml`;
}

/** The product's `_sources.yml`, where it should have one and it can be worked out. */
export function sourcesFiles(repo: Repo, product: Product): WantedFile[] {
  const sources = portSources(repo, product);
  return sources.length > 0 ? [{ path: sourcesPath(product), render: () => renderSources(product, sources) }] : [];
}
