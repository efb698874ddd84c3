import { grantsOf, memoize, roleOf, sortedBy, unique } from '#core';
import { type Comparison, portsAt } from '../compare/comparison.js';
import { type Difference, pathOf } from '../compare/difference.js';
import type { DbtModel, DownstreamProduct, Place, Reach, ReachedProduct } from '../model.js';
import { effectOf } from './effect.js';
import { consumersAt, storedColumnName, tracedRepoFor, unclearReaders, usesAt } from './users.js';

/** What a change reaches, followed from the products that use it to the end of the chain. */
function follow(comparison: Comparison, start: Place, readers: readonly string[], unclear: readonly string[]) {
  /** For each product, the nearer one through which it was first reached. */
  const vias = new Map<string, string | undefined>(readers.map((reader) => [reader, undefined]));
  const models = new Map<string, DbtModel>();
  const outputs = new Map<string, Place>();

  const enter = (product: string, place: Place): void => {
    const traced = tracedRepoFor(comparison, place);
    const uses = usesAt(traced, product, place);
    if (uses.length === 0) return;
    if (!vias.has(product)) vias.set(product, place.product);
    const effect = effectOf(traced.lineage, product, uses, place.column && storedColumnName(traced.repo, place.column));
    for (const model of sortedBy(effect.models, ({ model: name }) => name)) {
      const isDirect = place === start && effect.directModels.includes(model.model);
      if (!models.has(model.file)) models.set(model.file, { ...model, isDirect });
    }
    for (const output of effect.outputs) outputs.set(pathOf(output), output);
  };
  for (const reader of readers) enter(reader, start);
  for (const product of readers.filter((reader) => unclear.includes(reader))) {
    for (const { name: port } of portsAt(comparison.repos.after, { product })) outputs.set(port, { product, port });
  }
  // A map's iterator also visits what is added on the way.
  for (const output of outputs.values()) for (const reader of consumersAt(comparison, output)) enter(reader, output);
  return { vias, models: [...models.values()], columns: [...outputs.keys()] };
}

function reachOf(comparison: Comparison, place: Place, only: readonly string[] | undefined): Reach {
  const { before, after } = comparison.repos;
  const withOwners = (folder: string): ReachedProduct => {
    const { owner, technicalOwner } = after.product(folder) ?? before.product(folder) ?? {};
    return { product: folder, owner, technicalOwner };
  };
  const traced = tracedRepoFor(comparison, place);
  const unclear = unclearReaders(comparison, place);
  // A product runs after each port that it reads, whatever it uses of it.
  const users = consumersAt(comparison, place).filter(
    (folder) => place.table === undefined || usesAt(traced, folder, place).length > 0,
  );
  const readers = unique([...users, ...unclear])
    .filter((folder) => !only || [before, after].some((side) => only.includes(roleOf(side, folder) ?? '')))
    .sort();
  const { vias, models, columns } = follow(comparison, place, readers, unclear);
  const granting = portsAt(after, place).length > 0 ? after : before;
  const granted = (): string[] =>
    portsAt(granting, place).flatMap((port) => grantsOf(granting, port).map(({ role }) => role));
  return {
    products: readers.map(withOwners),
    roles: unique(only ?? granted()).sort(),
    downstream: [...vias].flatMap(([folder, via]): DownstreamProduct[] =>
      via ? [{ ...withOwners(folder), via }] : [],
    ),
    dbtModels: [...models.filter(({ isDirect }) => isDirect), ...models.filter(({ isDirect }) => !isDirect)],
    columns,
  };
}

/** Works out whom a difference concerns, once for each place. */
export function reachFinder(comparison: Comparison): (difference: Difference) => Reach {
  const known = memoize((key: string) => {
    const { place, roles }: Pick<Difference, 'place' | 'roles'> = JSON.parse(key);
    return reachOf(comparison, place, roles);
  });
  return ({ place, roles }) => known(JSON.stringify({ place, roles }));
}
