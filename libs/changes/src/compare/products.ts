import { listingOf, type OutputPort, type Product, quoted, roleOf } from '#core';
import { byName, type Comparison, type Difference, pair, the, type Versions } from './difference.js';
import { compareFreshness } from './freshness.js';
import { compareReaders, readersOfMovedTables } from './readers.js';
import { addition, compareDescriptions, removal } from './shared.js';
import { compareTables } from './tables.js';

/** Ports are deprecated once all their tables are, and may go with the last of them. */
function deprecationOf(ports: readonly OutputPort[]): string | undefined {
  const dates = ports.flatMap(({ tables }) => tables.flatMap(({ deprecated }) => deprecated ?? []));
  return dates.length === ports.flatMap(({ tableFiles }) => tableFiles).length ? dates.sort().at(-1) : undefined;
}

function firstReaders(comparison: Comparison, product: string, port: OutputPort): Difference[] {
  return compareReaders(comparison, { product, port: port.name }, undefined, port);
}

function comparePorts(comparison: Comparison, { before, after }: Versions<Product>): Difference[] {
  const placeOf = ({ name }: OutputPort) => ({ product: after.folder, port: name });
  const { removed, added, kept } = pair(before.outputs, after.outputs, byName);
  return [
    ...removed.map((port) => {
      const dates = { deprecated: deprecationOf([port]), today: comparison.today };
      return removal('port-removed', placeOf(port), after.at.child('outputs'), dates);
    }),
    ...added.flatMap((port) => [
      addition('port-added', placeOf(port), listingOf(after, port)),
      ...firstReaders(comparison, after.folder, port),
    ]),
    ...kept.flatMap((ports) => {
      const place = placeOf(ports.after);
      return [
        ...(ports.before.readable ? [...compareDescriptions(place, ports), ...compareFreshness(place, ports)] : []),
        ...compareReaders(comparison, place, ports.before, ports.after),
        ...readersOfMovedTables(comparison, before, ports.after),
        ...compareTables(comparison, place, ports),
      ];
    }),
  ];
}

function compareOwners({ before, after }: Versions<Product>): Difference[] {
  const place = { product: after.folder };
  const owners = [
    ['owner', before.owner, after.owner],
    ['technical_owner', before.technicalOwner, after.technicalOwner],
  ] as const;
  return owners
    .filter(([, old, now]) => old !== now)
    .map(([key, , now]) => {
      const message = `${the(place)} now has ${now === undefined ? `no ${key}` : `the ${key} ${quoted(now)}`}`;
      return { kind: 'owner-changed', place, detail: [key], at: after.at.child(key), message };
    });
}

function compareRoles({ repos }: Comparison, { folder, at }: Product): Difference[] {
  const [old, now] = [roleOf(repos.before, folder), roleOf(repos.after, folder)];
  if (old === undefined || now === undefined || old === now) return [];
  const place = { product: folder };
  const message = `the role of ${the(place)}, which owns its private tables, changed from ${quoted(old)} to ${quoted(now)}`;
  return [{ kind: 'role-changed', place, at: at.child('name'), message, roles: [now] }];
}

export function compareProduct(comparison: Comparison, folder: string): Difference[] {
  const { repos, today } = comparison;
  const [before, after] = [repos.before.product(folder), repos.after.product(folder)];
  const place = { product: folder };
  if (before && after) {
    const products = { before, after };
    return [
      ...(before.readable ? [...compareDescriptions(place, products), ...compareOwners(products)] : []),
      ...compareRoles(comparison, after),
      ...comparePorts(comparison, products),
    ];
  }
  if (after) {
    const readers = after.outputs.flatMap((port) => firstReaders(comparison, folder, port));
    return [addition('product-added', place, after.at.child('name')), ...readers];
  }
  const dates = { deprecated: deprecationOf(before?.outputs ?? []), today };
  const note = `its views and grants stay in the warehouse until you run the SQL from \`dpb retire ${folder}\``;
  return [{ ...removal('product-removed', place, repos.after.root.productsDir.at, dates), note }];
}

export function compareWarehouses({ repos }: Comparison): Difference[] {
  const [old, now] = [repos.before.root.warehouse, repos.after.root.warehouse];
  if (!repos.before.usable || old.value === now.value) return [];
  const message = `the warehouse changed from ${quoted(old.value)} to ${quoted(now.value)}, and with it how access is enforced`;
  return [{ kind: 'warehouse-changed', place: {}, at: now.at, message }];
}
