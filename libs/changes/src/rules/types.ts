import { quoted, type Repo } from '#core';
import { phraseFor } from '../compare/difference.js';
import { relateTypes } from '../types/relate.js';
import { BREAKING, type ChangeRule, SAFE } from './rule.js';

type Relation = ReturnType<typeof relateTypes>;

/** The worst on any environment's warehouse: DuckDB ignores a shorter length, which on Postgres refuses values. */
function relationIn({ root, registry }: Repo, before: string, after: string): Relation {
  const relations = root.warehouses.map((name) => relateTypes(before, after, registry.warehouses.get(name)?.types));
  return (['other', 'wider'] as const).find((relation) => relations.includes(relation)) ?? 'same';
}

function newType(relation: Relation): ChangeRule['check'] {
  return ({ repos, kept }) =>
    kept.columns
      // An invalid type at the base is empty, and has its own warning.
      .filter(({ before, after }) => before.type !== after.type && before.type !== '')
      .filter(({ before, after }) => relationIn(repos.after, before.type, after.type) === relation)
      .map(({ place, before, after }) => ({
        place,
        at: after.at.child('type'),
        message: `the type of ${phraseFor(place)} went from ${quoted(before.type)} to ${quoted(after.type)}`,
      }));
}

export const TYPE_RULES: readonly ChangeRule[] = [
  {
    ...BREAKING,
    id: 'type-changed',
    failsWhen: 'A column gets a type that is neither the same nor wider.',
    check: newType('other'),
  },
  { ...SAFE, id: 'type-respelled', failsWhen: 'A type is spelled another way.', check: newType('same') },
  {
    ...SAFE,
    id: 'type-widened',
    failsWhen: 'A column gets a type that holds every value of the old one.',
    check: newType('wider'),
  },
];
