import { type OutputPort, type Product, quoted, type Reader, type Repo } from '#core';
import { type Grant, grantsOf, portsUsedBy } from '../grants.js';
import type { Place } from '../model.js';
import { type Comparison, type Difference, pair, the } from './difference.js';

function theRole({ role, readers }: Grant): string {
  const product = readers.find(({ kind }) => kind === 'product');
  return `the role ${quoted(role)}${product ? ` of ${quoted(product.name)}` : ''}`;
}

/** Only a product can be known not to read. */
function isIdle(repo: Repo, { kind, name }: Reader, port: string): boolean {
  if (kind !== 'product') return false;
  const product = repo.product(name);
  return product === undefined || !portsUsedBy(product).includes(port);
}

function gain(place: Place, port: OutputPort, grant: Grant): Difference {
  const { role, pii, readers } = grant;
  return {
    kind: pii ? 'pii-reader-added' : 'reader-added',
    place,
    detail: [role],
    roles: [role],
    at: readers.find((reader) => reader.pii === pii)?.at ?? port.at,
    message: `${theRole(grant)} can now read ${pii ? 'the PII of ' : ''}${the(place)}`,
  };
}

function loss(repo: Repo, place: Place, port: OutputPort, grant: Grant, stillReads: boolean): Difference {
  const { role, pii, readers } = grant;
  const idle = readers.every((reader) => isIdle(repo, reader, port.name));
  const breaking = stillReads ? 'pii-reader-removed' : 'reader-removed';
  const lost = `${stillReads ? 'the PII of ' : ''}${the(place)}`;
  return {
    kind: idle ? 'unused-reader-removed' : breaking,
    place,
    detail: [role],
    roles: [role],
    at: port.at.child('access').child(pii ? 'pii_readers' : 'readers'),
    message: `${theRole(grant)} can no longer read ${lost}${idle ? ', which that product does not use' : ''}`,
  };
}

/** By role, so that a changed role template counts and another spelling of the same role does not. */
export function compareReaders(
  { repos }: Comparison,
  place: Place,
  before: OutputPort | undefined,
  after: OutputPort,
): Difference[] {
  const { removed, added, kept } = pair(
    grantsOf(repos.before, before),
    grantsOf(repos.after, after),
    ({ role }) => role,
  );
  return [
    ...removed.map((grant) => loss(repos.after, place, after, grant, false)),
    ...added.map((grant) => gain(place, after, grant)),
    ...kept
      .filter((grants) => grants.before.pii !== grants.after.pii)
      .map((grants) =>
        grants.after.pii ? gain(place, after, grants.after) : loss(repos.after, place, after, grants.before, true),
      ),
  ];
}

/** A table that moves to another port of its product takes that port's readers, which neither port's file shows. */
export function readersOfMovedTables({ repos }: Comparison, before: Product, port: OutputPort): Difference[] {
  return port.tables.flatMap((table) => {
    const former = before.outputs.find(({ tables }) => tables.some(({ name }) => name === table.name));
    if (former === undefined || former.name === port.name) return [];
    const old = grantsOf(repos.before, former);
    const place = { product: before.folder, port: port.name, table: table.name };
    return grantsOf(repos.after, port)
      .filter(({ role, pii }) => !old.some((grant) => grant.role === role && (grant.pii || !pii)))
      .map((grant) => ({ ...gain(place, port, grant), at: table.at.child('name') }));
  });
}
