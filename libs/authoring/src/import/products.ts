import { type NamedProduct, type Repo, readsOf } from '#core';
import { addProductFrame, DBT_SOURCE, refuseErrors } from '../product/frame.js';
import type { ProductGraph } from '../reshape/product-graph.js';
import { productAt } from '../reshape/reshaping.js';
import type { Importing } from './importing.js';
import type { ImportOptions, ProductRequest } from './requests.js';

/** What an import makes of a product, as `--dry-run` shows it. */
export interface ImportedProduct {
  readonly product: string;
  readonly kind: string;
  readonly owner: string;
  readonly ports: readonly { readonly port: string; readonly tables: readonly string[] }[];
  /** The ports of other products that it reads. */
  readonly reads: readonly string[];
}

/** Adds each product without tables, and turns the parts' owners from names into folders. */
export function addProducts(
  { draft, layout }: Importing,
  requests: readonly ProductRequest[],
  graph: ProductGraph,
  options: ImportOptions,
): NamedProduct[] {
  const { technicalOwner, domain, source, schedule } = options;
  const products = requests.map(({ name, owner, kind }) => {
    const readsOthers = graph.producersOf(name).length > 0;
    const answers = {
      name,
      owner,
      technicalOwner,
      domain,
      executor: 'dbt',
      kind: kind ?? (readsOthers ? 'aggregate' : 'source-aligned'),
    };
    return addProductFrame(draft, readsOthers ? answers : { ...answers, source: source || DBT_SOURCE, schedule })
      .product;
  });
  refuseErrors(draft.newErrors().filter(({ file }) => products.some((product) => file === product.file)));
  const folders = new Map(products.map(({ name, folder }) => [name, folder]));
  for (const part of [...layout.code, ...layout.entries]) part.owner = folders.get(part.owner) ?? part.owner;
  return products;
}

export function outlineOf(repo: Repo, folder: string): ImportedProduct {
  const { kind, owner = '', outputs } = productAt(repo, folder);
  return {
    product: folder,
    kind,
    owner,
    ports: outputs.map(({ name, tables }) => ({ port: name, tables: tables.map((table) => table.name) })),
    reads: readsOf(repo, folder).map(({ from }) => from),
  };
}
