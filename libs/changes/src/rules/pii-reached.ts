import { listed, type Product, perProduct, quoted, type Repo, readsOf, unique } from '#core';
import { columnName, type Lineage } from '#lineage';
import type { Comparison } from '../compare/comparison.js';
import { type Difference, pathOf, the } from '../compare/difference.js';
import { maskedRoles } from '../compare/readers.js';
import type { Place } from '../model.js';
import { ACCESS, type ChangeRule } from './rule.js';

/** What gets into a column: the PII columns, and the reason for which there may be others. */
interface Inflow {
  readonly origins: readonly string[];
  readonly unknown: string | undefined;
}

const declaredSafe = perProduct('declared-safe', (_, { folder: product, outputs }): Required<Place>[] =>
  outputs.flatMap(({ name: port, tables }) =>
    tables.flatMap(({ name: table, columns }) =>
      columns.filter(({ pii }) => pii === false).map(({ name: column }) => ({ product, port, table, column })),
    ),
  ),
);

function columnAt(repo: Repo, place: Required<Place>) {
  const port = repo.product(place.product)?.outputs.find(({ name }) => name === place.port);
  const column = port?.tables
    .find(({ name }) => name === place.table)
    ?.columns.find(({ name }) => name === place.column);
  return port && column && { port, column };
}

function seesPii(repo: Repo, product: Product): boolean {
  const tables = [...product.inputs, ...product.outputs].flatMap((port) => port.tables);
  const hasOwn = tables.some(({ columns }) => columns.some(({ pii }) => pii));
  return hasOwn || readsOf(repo, product.folder).some(({ port }) => port?.seesPii);
}

function inflowOf(lineage: Lineage, place: Required<Place>): Inflow {
  const relations = lineage.relationsOf(place.product);
  const view = relations.find(({ name }) => name === `${place.port}.${place.table}`);
  const [stored] = view?.columns.find(({ name }) => name === place.column)?.from ?? [];
  const table = relations.find(({ name }) => name === stored?.relation);
  const names = [pathOf(place), stored && columnName(stored)];
  const paths = lineage.piiOf(place.product).map(({ path }) => path.map(columnName));
  const column = table?.columns.find(({ name }) => name === stored?.column);
  return {
    origins: unique(paths.filter((path) => names.includes(path.at(-1))).flatMap((path) => path.slice(0, 1))),
    // What Python writes is never known, so that is no news.
    unknown: table?.kind === 'model' ? column?.unknown : undefined,
  };
}

function newInflow({ repos, lineageOf }: Comparison, place: Required<Place>): Difference[] {
  const now = inflowOf(lineageOf(repos.after), place);
  if (now.origins.length === 0 && now.unknown === undefined) return [];
  const [before, after] = [columnAt(repos.before, place), columnAt(repos.after, place)];
  const product = repos.after.product(place.product);
  // A mark that is taken away is `pii-removed`.
  if (!after || !product || before?.column.pii) return [];
  const old = before?.column.pii === false ? inflowOf(lineageOf(repos.before), place) : undefined;
  const fresh = now.origins.filter((origin) => !old?.origins.includes(origin));
  const isNewlyUnknown = now.unknown !== undefined && old?.unknown === undefined && seesPii(repos.after, product);
  if (fresh.length === 0 && !isNewlyUnknown) return [];
  const news =
    fresh.length > 0
      ? `is now made from the PII of ${listed(fresh.map(quoted))}`
      : `may now be made from PII, because ${now.unknown}`;
  return [
    {
      place,
      at: after.column.at.child('pii'),
      message: `${the(place)} has \`pii: false\`, and ${news}`,
      note: 'if its values can tell who a person is, mark it `pii: true`',
      roles: maskedRoles(repos.after, after.port),
    },
  ];
}

export const piiReached: ChangeRule = {
  ...ACCESS,
  id: 'pii-reached',
  failsWhen:
    'PII reaches a column with `pii: false` that it did not reach at the base, or its SQL can no longer be read.',
  // The cause may be a model, a macro or another product, so every product is asked.
  check: (comparison) => {
    const { after } = comparison.repos;
    return after.folders.flatMap((folder) =>
      declaredSafe(after, folder).flatMap((place) => newInflow(comparison, place)),
    );
  },
};
