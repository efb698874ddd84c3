import type { ProductContext } from './plugin/executor.js';
import type { Product } from './product.js';
import type { Repo } from './repo.js';

export function contextOf<P extends Product>({ root, registry, files }: Repo, product: P): ProductContext<P> {
  return { product, root, registry, files };
}
