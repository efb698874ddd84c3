import { consumersOf, groupBy, memoize, memoizeWeakly, type Repo, readsOf, unique } from '#core';
import { type Lineage, type PortUse, storedName } from '#lineage';
import { beforeRemovals } from '../base/before-removals.js';
import { type Comparison, portsAt } from '../compare/comparison.js';
import type { Place } from '../model.js';

/** A repo in which a place exists, with its lineage. */
interface TracedRepo {
  readonly repo: Repo;
  readonly lineage: Lineage;
}

/** A column's name as the lineage has it: in lower case where the warehouse ignores case. */
export function storedColumnName({ registry, root }: Repo, column: string): string {
  const dialect = registry.warehouses.get(root.warehouse.value)?.dialect;
  return dialect ? storedName(column, true, dialect) : column;
}

const keyOf = ({ product, port, table, column }: Place): string => JSON.stringify([product, port, table, column]);
const removedPlaces = memoizeWeakly(({ removed }: Comparison) => new Set(removed.map(({ place }) => keyOf(place))));

const isRemoved = (comparison: Comparison, place: Place): boolean => removedPlaces(comparison).has(keyOf(place));

export function tracedRepoFor(comparison: Comparison, place: Place): TracedRepo {
  const repo = isRemoved(comparison, place) ? beforeRemovals(comparison) : comparison.repos.after;
  return { repo, lineage: comparison.lineageOf(repo) };
}

/** The products of the working tree that have an input on a place's ports, also on one that is removed. */
export function consumersAt(comparison: Comparison, place: Place): string[] {
  const { before, after } = comparison.repos;
  const consumers = portsAt(isRemoved(comparison, place) ? before : after, place).flatMap(({ name }) => {
    const [port] = portsAt(after, { ...place, port: name });
    if (port) return consumersOf(after, port);
    return after.folders.filter((folder) => readsOf(after, folder).some(({ from }) => from === name));
  });
  return unique(consumers).sort();
}

/** Whether a product has an input whose file is broken, and which is named after the port. */
export function mayRead(repo: Repo, folder: string, port: string | undefined): boolean {
  const inputs = repo.product(folder)?.inputs ?? [];
  return inputs.some(
    (input) => input.name === port && (input.form === 'source' ? input.source : input.from) === undefined,
  );
}

/** The products that the base lets read a place, and of which a broken file hides whether they do. */
export function unclearReaders({ repos }: Comparison, place: Place): string[] {
  return portsAt(repos.before, place).flatMap((port) =>
    port.readers.flatMap(({ kind, name }) => (kind === 'product' && mayRead(repos.after, name, port.name) ? name : [])),
  );
}

const usesByPort = memoizeWeakly((lineage: Lineage) =>
  memoize((consumer: string) => groupBy(lineage.usesOf(consumer), ({ port }) => port)),
);

/** What a product uses of a place. */
export function usesAt({ repo, lineage }: TracedRepo, consumer: string, place: Place): PortUse[] {
  const { table, column } = place;
  const isColumn = (name: string | null): boolean =>
    column === undefined || (name !== null && storedColumnName(repo, name) === storedColumnName(repo, column));
  return portsAt(repo, place)
    .flatMap(({ name }) => usesByPort(lineage)(consumer).get(name) ?? [])
    .filter((use) => (table === undefined || use.table === table) && isColumn(use.column));
}

/** The products whose SQL or `uses` names a place. One that reads with Python may use it too, but that is not known. */
export function knownUsers(comparison: Comparison, place: Place): string[] {
  const traced = tracedRepoFor(comparison, place);
  return consumersAt(comparison, place).filter((consumer) =>
    usesAt(traced, consumer, place).some(({ basis }) => basis !== 'assumed'),
  );
}
