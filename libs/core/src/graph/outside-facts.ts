import type { Product } from '../model/product.js';
import type { Repo } from '../model/repo.js';
import { unique } from '../syntax/collections.js';
import { roleOf } from './grants.js';
import { type Read, readsOf } from './reads.js';

export interface OutsideFacts {
  readonly reads: readonly Read[];
  readonly readerRoles: readonly { readonly product: string; readonly role: string | undefined }[];
}

export function outsideFacts(repo: Repo, { folder }: Pick<Product, 'folder'>): OutsideFacts {
  const readers = (repo.product(folder)?.outputs ?? []).flatMap((port) => port.readers);
  const products = unique(readers.filter(({ kind }) => kind === 'product').map(({ name }) => name));
  return {
    reads: readsOf(repo, folder),
    readerRoles: products.map((product) => ({ product, role: roleOf(repo, product) })),
  };
}
