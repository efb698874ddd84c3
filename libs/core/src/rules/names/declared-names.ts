import { everyTable, listingOf, type Product } from '../../model/product.js';
import type { Table } from '../../model/table.js';
import type { Site } from '../../syntax/problems/problem.js';

export interface DeclaredName {
  readonly of: 'product' | 'port' | 'table' | 'column';
  readonly name: string;
  /** Only called for a name that is wrong, since there are many and nearly all are right. */
  site(): Site;
}

export function tableAndColumnNames(product: Product): DeclaredName[] {
  const named =
    (of: DeclaredName['of']) =>
    ({ name, at }: Pick<Table, 'name' | 'at'>): DeclaredName => ({ of, name, site: () => at.child('name') });
  return [
    ...product.tables.map(named('table')),
    ...everyTable(product).flatMap(({ columns }) => columns.map(named('column'))),
  ];
}

/** Every name that a product's files give to something. */
export function declaredNames(product: Product): DeclaredName[] {
  const { name, at, inputs, outputs } = product;
  return [
    ...(name === undefined ? [] : [{ of: 'product' as const, name, site: () => at.child('name') }]),
    ...[...inputs, ...outputs].map(
      (port): DeclaredName => ({ of: 'port', name: port.name, site: () => listingOf(product, port) }),
    ),
    ...tableAndColumnNames(product),
  ];
}
