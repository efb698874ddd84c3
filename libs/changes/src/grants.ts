import { type OutputPort, type Product, portNamesReadBy, type Reader, type Repo, roleOf } from '#core';

/** A role that may read a port. */
export interface Grant {
  readonly role: string;
  readonly pii: boolean;
  /** The items that name it: several where it is in both lists, or is both written out and a `product:`. */
  readonly readers: readonly Reader[];
}

/** What the warehouse is told to grant, however the port's file spells it. */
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

/** The roles that see NULL in the port's PII columns. */
export function maskedRoles(repo: Repo, port: OutputPort | undefined): string[] {
  return grantsOf(repo, port).flatMap(({ role, pii }) => (pii ? [] : [role]));
}

/** The ports that a product reads. An input whose file is broken counts, by its folder's name. */
export function portsUsedBy(product: Product): string[] {
  const unclear = product.inputs.filter((input) => (input.form === 'source' ? input.source : input.from) === undefined);
  return [...portNamesReadBy(product), ...unclear.map(({ name }) => name)];
}
