import { unique } from '../syntax/collections.js';
import { perProduct } from './derived.js';
import type { Product } from './product.js';
import type { OfferedPort, Repo } from './repo.js';

/** The `from` of each product input, once. */
export function portNamesReadBy({ inputs }: Product): string[] {
  return unique(inputs.flatMap((port) => (port.form === 'product' && port.from !== undefined ? [port.from] : [])));
}

/** The ports that a product reads, as far as they exist. */
export function portsReadBy(repo: Repo, product: Product): OfferedPort[] {
  return portNamesReadBy(product).flatMap((name) => repo.portReadBy(product, name) ?? []);
}

/** The folders of the products that a product reads. */
export const producersOf = perProduct('producers', (repo, product) =>
  unique(portsReadBy(repo, product).map((offered) => offered.product.folder)),
);
