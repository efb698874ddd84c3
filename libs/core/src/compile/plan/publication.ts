import { grantsOf } from '../../graph/grants.js';
import type { Publication } from '../../model/plugin/warehouse.js';
import type { NamedProduct } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';

export function publicationOf(repo: Repo, product: NamedProduct): Publication {
  const access = product.outputs.map((port) => {
    const grants = grantsOf(repo, port);
    const rolesWith = (pii: boolean): string[] =>
      grants.filter(({ readers }) => readers.some((reader) => reader.pii === pii)).map(({ role }) => role);
    return [port.name, { readers: rolesWith(false), piiReaders: rolesWith(true) }] as const;
  });
  return { product, access: new Map(access) };
}
