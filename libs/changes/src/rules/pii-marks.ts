import type { Product } from '#core';
import type { Comparison } from '../compare/comparison.js';
import { byName, type Difference, pair, phraseFor } from '../compare/difference.js';
import { maskedRoles } from '../compare/readers.js';
import { ACCESS, BREAKING, type ChangeRule } from './rule.js';

function marked(isPii: boolean, whatHappened: string): ChangeRule['check'] {
  return ({ repos, kept }) =>
    kept.columns
      .filter(({ before, after }) => (after.pii === true) === isPii && (before.pii === true) !== isPii)
      .map(({ place, after, ports }) => ({
        place,
        at: after.at.child('pii'),
        message: `${phraseFor(place)} ${whatHappened}`,
        roles: maskedRoles(repos.after, ports.after),
      }));
}

const privateTables = ({ tables }: Product) => tables.filter(({ isOutput }) => !isOutput);

/** Nobody reads a private table, but its marks are what keeps its PII out of the ports. */
function unmarkedInPrivate({ repos, kept }: Comparison): Difference[] {
  return kept.products.flatMap(({ place: { product }, before, after }) =>
    pair(privateTables(before), privateTables(after), byName).kept.flatMap((tables) =>
      pair(tables.before.columns, tables.after.columns, byName)
        .kept.filter((columns) => columns.before.pii && !columns.after.pii)
        .map(({ after: column }) => {
          const place = { product, port: tables.after.port, table: tables.after.name, column: column.name };
          const message = `${phraseFor(place)} is no longer PII, so what is made from it can be published without a mask`;
          return {
            place,
            at: column.at.child('pii'),
            message,
            roles: after.outputs.flatMap((port) => maskedRoles(repos.after, port)),
          };
        }),
    ),
  );
}

const unmarked = marked(false, 'is no longer PII, so every reader sees it');

export const piiAdded: ChangeRule = {
  ...BREAKING,
  id: 'pii-added',
  failsWhen: 'A column becomes PII.',
  check: marked(true, 'is now PII, so all but the PII readers get NULL'),
};

export const piiRemoved: ChangeRule = {
  ...ACCESS,
  id: 'pii-removed',
  failsWhen: 'A column is no longer PII.',
  check: (comparison) => [...unmarked(comparison), ...unmarkedInPrivate(comparison)],
};
