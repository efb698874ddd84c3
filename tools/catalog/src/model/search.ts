import MiniSearch from 'minisearch';
import type { CatalogColumn, CatalogProduct, CatalogTable } from '#catalog';
import { groupBy } from '#core';
import type { Platform } from './platform.js';

export interface Hit {
  readonly product: CatalogProduct;
  readonly table?: CatalogTable;
  readonly column?: CatalogColumn;
}

interface Entry {
  readonly id: number;
  readonly name: string;
  readonly text: string;
  readonly weight: number;
  readonly hits: readonly Hit[];
}

const tokenize = (text: string): string[] => text.split(/[^\p{L}\p{M}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean);
const processTerm = (term: string): string => term.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '');
/** Two swapped letters are two edits. */
const editsAllowed = (term: string): number => Math.min(2, Math.floor((term.length - 1) / 2));

type Unnumbered = Omit<Entry, 'id'>;

function productEntries({ catalog }: Platform): Unnumbered[] {
  return catalog.products.map((product) => {
    const ports = product.ports.flatMap(({ name, description }) => [name, description]);
    const text = [product.description, product.owner, product.domain, ...ports].join(' ');
    return { name: product.folder, text, weight: 3, hits: [{ product }] };
  });
}

function tableEntries({ tables }: Platform): Unnumbered[] {
  return tables.map(({ product, table }) => ({
    name: table.name,
    text: `${table.port} ${table.description ?? ''}`,
    weight: 2,
    hits: [{ product, table }],
  }));
}

function columnEntries({ tables }: Platform): Unnumbered[] {
  const columns = tables.flatMap(({ product, table }) => table.columns.map((column) => ({ product, table, column })));
  // A key such as customer_id stands in hundreds of tables, and is indexed once.
  const alike = groupBy(columns, ({ column }) => `${column.name}\n${column.description}`);
  return [...alike.values()].map((hits) => ({
    name: hits[0]?.column.name ?? '',
    text: hits[0]?.column.description ?? '',
    weight: 1,
    hits,
  }));
}

/** Indexes in the background, products first, so that the page answers meanwhile. */
export class Search {
  readonly whenComplete: Promise<void>;
  isComplete = false;
  private entries: readonly Entry[] = [];
  private readonly index = new MiniSearch<Entry>({ fields: ['name', 'text'], tokenize, processTerm });

  constructor(platform: Platform) {
    this.whenComplete = this.fill(platform);
  }

  private async fill(platform: Platform): Promise<void> {
    for (const entriesOf of [productEntries, tableEntries, columnEntries]) {
      const added = entriesOf(platform).map((entry, index) => ({ ...entry, id: this.entries.length + index }));
      this.entries = this.entries.concat(added);
      await this.index.addAllAsync(added, { chunkSize: 250 });
    }
    this.isComplete = true;
  }

  /** The best first. Similar words count only where nothing has the words as they were typed. */
  find(query: string): Hit[] {
    const options = { combineWith: 'AND', prefix: true, boost: { name: 4 } } as const;
    const exact = this.index.search(query, options);
    const found = exact.length > 0 ? exact : this.index.search(query, { ...options, fuzzy: editsAllowed });
    const ranked = found.flatMap(({ id, score, match }) => {
      const entry = this.entries[id];
      // A name that is about as long as the query is likely the very thing.
      const isNamed =
        entry &&
        Math.abs(entry.name.length - query.length) <= 1 &&
        Object.values(match).every((fields) => fields.includes('name'));
      return entry ? { hits: entry.hits, rank: score * entry.weight * (isNamed ? 100 : 1) } : [];
    });
    return ranked.sort((a, b) => b.rank - a.rank).flatMap(({ hits }) => hits);
  }
}
