import { remembered } from '../model/derived.js';
import { roleOfFolder } from '../model/naming.js';
import type { OutputPort, Reader } from '../model/product.js';
import type { Repo } from '../model/repo.js';

/** A role that may read a port. */
export interface Grant {
  readonly role: string;
  readonly pii: boolean;
  /** The items that name it: several where it is in both lists, or is both written out and a `product:`. */
  readonly readers: readonly Reader[];
}

/** All that a port needs to know of a reading product, so that the reader's other edits do not reach the port. */
const identityOf = remembered('identity', (repo, folder): { exists: boolean; role?: string | undefined } => {
  const product = repo.product(folder);
  if (product === undefined) return { exists: false };
  const role = product.names?.derived === folder ? product.names.role : roleOfFolder(folder, repo.root.conventions);
  return { exists: true, role };
});

export function isProduct(repo: Repo, folder: string): boolean {
  return identityOf(repo, folder).exists;
}

/** A product whose own file is broken keeps its role, as long as its folder tells which. */
export function roleOf(repo: Repo, folder: string): string | undefined {
  return identityOf(repo, folder).role;
}

/** What the warehouse is told to grant, however the port's file spells it. A reader without a clear role is left out. */
export function grantsOf(repo: Repo, port: OutputPort | undefined): Grant[] {
  const grants = new Map<string, Grant>();
  for (const reader of port?.readers ?? []) {
    const role = reader.kind === 'role' ? reader.name : roleOf(repo, reader.name);
    if (role === undefined) continue;
    const { pii = false, readers = [] } = grants.get(role) ?? {};
    grants.set(role, { role, pii: pii || reader.pii, readers: [...readers, reader] });
  }
  return [...grants.values()];
}
