import type { OutsideFacts } from '../../graph/outside-facts.js';
import type { Publication } from '../../model/plugin/warehouse.js';
import type { NamedProduct, Reader } from '../../model/product.js';
import { unique } from '../../syntax/collections.js';

export function publicationOf(product: NamedProduct, facts: OutsideFacts): Publication {
  const productRoles = new Map(facts.readerRoles.map((reader) => [reader.product, reader.role]));
  const rolesOf = (readers: readonly Reader[]): string[] =>
    unique(readers.flatMap(({ kind, name }) => (kind === 'role' ? name : (productRoles.get(name) ?? []))));
  const access = product.outputs.map((port) => {
    const readers = rolesOf(port.readers.filter((reader) => !reader.pii));
    const piiReaders = rolesOf(port.readers.filter((reader) => reader.pii));
    return [port.name, { readers, piiReaders }] as const;
  });
  return { product, access: new Map(access) };
}
