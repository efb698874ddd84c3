import { type Column, listed, type Product, perProduct, quoted, type Repo, readsOf, unique } from '#core';
import { columnName, type Lineage } from '#lineage';
import { type Comparison, portsAt } from '../compare/comparison.js';
import { type Difference, phraseFor } from '../compare/difference.js';
import { maskedRoles } from '../compare/readers.js';
import type { Place } from '../model.js';
import { storedColumnName } from '../reach/users.js';
import { ACCESS, type ChangeRule } from './rule.js';

/** What gets into a column: the PII columns, and the reason for which there may be others. */
interface Inflow {
  readonly origins: readonly string[];
  readonly unknown: string | undefined;
}

/** Those of private tables too: PII stops at such a column, so that what is made from it may be published unmarked. */
const declaredSafe = perProduct('declared-safe', (_, { folder: product, tables }): Required<Place>[] =>
  tables.flatMap(({ name: table, port, columns }) =>
    columns.filter(({ pii }) => pii === false).map(({ name: column }) => ({ product, port, table, column })),
  ),
);

function columnAt(repo: Repo, place: Required<Place>): Column | undefined {
  const table = repo
    .product(place.product)
    ?.tables.find(({ port, name }) => port === place.port && name === place.table);
  return table?.columns.find(({ name }) => name === place.column);
}

function seesPii(repo: Repo, { folder, tables }: Product): boolean {
  const hasOwn = tables.some(({ columns }) => columns.some(({ pii }) => pii));
  return hasOwn || readsOf(repo, folder).some(({ port }) => port?.seesPii);
}

function inflowOf(repo: Repo, lineage: Lineage, place: Required<Place>): Inflow {
  const relation = `${repo.product(place.product)?.names?.privateSchema}.${place.table}`;
  const column = storedColumnName(repo, place.column);
  const table = lineage.relationsOf(place.product).find(({ name }) => name === relation);
  const paths = lineage.piiOf(place.product).map(({ path }) => path.map(columnName));
  return {
    origins: unique(
      paths.filter((path) => path.at(-1) === columnName({ relation, column })).flatMap((path) => path.slice(0, 1)),
    ),
    // What Python writes is never known, so that is no change.
    unknown: table?.kind === 'model' ? table.columns.find(({ name }) => name === column)?.unknown : undefined,
  };
}

function newInflow({ repos, lineageOf }: Comparison, place: Required<Place>): Difference[] {
  const inflowIn = (repo: Repo): Inflow => inflowOf(repo, lineageOf(repo), place);
  const now = inflowIn(repos.after);
  if (now.origins.length === 0 && now.unknown === undefined) return [];
  const [before, after] = [columnAt(repos.before, place), columnAt(repos.after, place)];
  const product = repos.after.product(place.product);
  const [port] = portsAt(repos.after, place);
  // A mark that is taken away is `pii-removed`.
  if (!after || !product || before?.pii) return [];
  const old = before?.pii === false ? inflowIn(repos.before) : undefined;
  const fresh = now.origins.filter((origin) => !old?.origins.includes(origin));
  const isNewlyUnknown = now.unknown !== undefined && old?.unknown === undefined && seesPii(repos.after, product);
  if (fresh.length === 0 && !isNewlyUnknown) return [];
  const whatHappened =
    fresh.length > 0
      ? `is now made from the PII of ${listed(fresh.map(quoted))}`
      : `may now be made from PII, because ${now.unknown}`;
  return [
    {
      place,
      at: after.at.child('pii'),
      message: `${phraseFor(place)} has \`pii: false\`, and ${whatHappened}`,
      note: 'if its values can tell who a person is, mark it `pii: true`',
      roles: (port ? [port] : product.outputs).flatMap((one) => maskedRoles(repos.after, one)),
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
