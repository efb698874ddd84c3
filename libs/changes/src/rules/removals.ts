import { listed, quoted } from '#core';
import type { Comparison, Level, Removal } from '../compare/comparison.js';
import { type Difference, levelOf, phraseFor } from '../compare/difference.js';
import { knownUsers } from '../reach/users.js';
import { BREAKING, type ChangeRule, SAFE } from './rule.js';

/** Why a removal breaks, as the end of its message; `undefined` if it is safe. */
function objection(comparison: Comparison, { place, deprecated }: Removal): string | undefined {
  if (deprecated === undefined) return '';
  if (deprecated > comparison.today) return ` before its date, ${deprecated}`;
  const users = knownUsers(comparison, place);
  return users.length > 0 ? `, and is still used by ${listed(users.map(quoted))}` : undefined;
}

function differenceOf({ level, place, at, renamedTo }: Removal, ending: string): Difference {
  const retiring = `its views and grants stay in the warehouse until you run the SQL from \`dpb retire ${place.product}\``;
  const renaming = renamedTo && `if it was renamed to ${quoted(renamedTo)}, keep both and deprecate the old one`;
  return {
    place,
    at,
    message: `${phraseFor(place)} was removed${ending}`,
    note: level === 'product' ? retiring : renaming,
  };
}

function removalRule(level: Level, failsWhen: string): ChangeRule {
  return {
    ...BREAKING,
    id: `${level}-removed`,
    failsWhen,
    check: (comparison) =>
      comparison.removed.flatMap((removal) => {
        const ending = removal.level === level ? objection(comparison, removal) : undefined;
        return ending === undefined ? [] : [differenceOf(removal, ending)];
      }),
  };
}

export const REMOVAL_RULES: readonly ChangeRule[] = [
  removalRule('product', 'A product is removed or renamed.'),
  removalRule('port', 'An output port is removed or renamed.'),
  removalRule('table', 'A table is removed from a port, or renamed.'),
  removalRule('column', 'A column is removed or renamed.'),
  {
    ...SAFE,
    id: 'deprecated-removed',
    failsWhen: 'Something is removed whose `deprecated` date at the base has come, and no product is known to use it.',
    check: (comparison) =>
      comparison.removed
        .filter((removal) => objection(comparison, removal) === undefined)
        .map((removal) => ({
          ...differenceOf(removal, `, as announced for ${removal.deprecated}`),
          detail: levelOf(removal.place),
        })),
  },
];
