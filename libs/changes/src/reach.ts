import { groupBy, memoize, type OutputPort, type Repo, roleOf, sortedBy, unique } from '#core';
import type { Difference, Versions } from './compare/difference.js';
import { grantsOf, portsUsedBy } from './grants.js';
import type { DbtLookup, DownstreamProduct, Place, Reach, ReachedProduct } from './model.js';

/** By the name of a port, the folders of the products that read it. */
function readersByPort({ products }: Repo): (port: string) => string[] {
  const reads = products.flatMap((product) => portsUsedBy(product).map((port) => ({ port, product })));
  const byPort = groupBy(reads, ({ port }) => port);
  return (port) => byPort.get(port)?.map(({ product }) => product.folder) ?? [];
}

function portsAt(repo: Repo, { product, port }: Place): OutputPort[] {
  const outputs = product === undefined ? [] : (repo.product(product)?.outputs ?? []);
  return outputs.filter(({ name }) => port === undefined || name === port);
}

/** Works out whom a difference concerns. Products are loaded without their tables, and only once one is asked for. */
export function reachFinder(repos: Versions<Repo>, dbtModelsReading: DbtLookup): (difference: Difference) => Reach {
  const { before, after } = repos;
  const readersIn = memoize(readersByPort);
  const withOwners = (folder: string): ReachedProduct => {
    const { owner, technicalOwner } = after.product(folder) ?? before.product(folder) ?? {};
    return { product: folder, owner, technicalOwner };
  };

  const downstreamOf = (readers: readonly string[]): DownstreamProduct[] => {
    const seen = new Set(readers);
    const found: DownstreamProduct[] = [];
    // A set's iterator also visits what is added on the way.
    for (const via of seen) {
      for (const folder of portsAt(after, { product: via }).flatMap(({ name }) => readersIn(after)(name))) {
        if (!seen.has(folder)) found.push({ ...withOwners(folder), via });
        seen.add(folder);
      }
    }
    return found;
  };

  const reachOf = (place: Place, only: readonly string[] | undefined): Reach => {
    const [old, now] = [portsAt(before, place), portsAt(after, place)];
    // Whoever read a port that is gone has had to stop, so only the base still knows them.
    const [repo, ports] = now.length > 0 ? [after, now] : [before, old];
    const concerns = (folder: string): boolean =>
      only === undefined || [before, after].some((side) => only.includes(roleOf(side, folder) ?? ''));
    const readers = unique(ports.flatMap(({ name }) => readersIn(repo)(name)))
      .filter(concerns)
      .sort();
    const models = ports.flatMap((port) => {
      const tables = place.table === undefined ? port.tables.map(({ name }) => name) : [place.table];
      return readers.length === 0 ? [] : tables.flatMap((table) => dbtModelsReading(repo, port.name, table));
    });
    const byModel = new Map(models.filter(({ product }) => concerns(product)).map((found) => [found.file, found]));
    return {
      products: readers.map(withOwners),
      roles: unique(only ?? ports.flatMap((port) => grantsOf(repo, port).map(({ role }) => role))).sort(),
      downstream: downstreamOf(readers),
      dbtModels: sortedBy(byModel.values(), ({ model }) => model),
    };
  };

  const known = new Map<string, Reach>();
  return ({ place, roles }) => {
    const key = JSON.stringify([place.product, place.port, place.table, roles]);
    const reach = known.get(key) ?? reachOf(place, roles);
    known.set(key, reach);
    return reach;
  };
}
