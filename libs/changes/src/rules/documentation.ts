import { quoted } from '#core';
import { levelOf, phraseFor, reflowed } from '../compare/difference.js';
import { type ChangeRule, SAFE } from './rule.js';

export const descriptionChanged: ChangeRule = {
  ...SAFE,
  id: 'description-changed',
  failsWhen: 'A description changes.',
  check: ({ kept: { products, ports, tables, columns } }) =>
    [...[...products, ...ports].filter(({ before }) => before.readable), ...tables, ...columns]
      .filter(({ before, after }) => before.description !== after.description)
      .filter(({ before, after }) => reflowed(before.description) !== reflowed(after.description))
      .map(({ place, after }) => ({
        place,
        detail: levelOf(place),
        at: after.at.child('description'),
        message: `the description of ${phraseFor(place)} changed`,
      })),
};

const OWNER_KEYS = [
  ['owner', 'owner'],
  ['technical_owner', 'technicalOwner'],
] as const;

export const ownerChanged: ChangeRule = {
  ...SAFE,
  id: 'owner-changed',
  failsWhen: 'The owner or the technical owner changes.',
  check: ({ kept }) =>
    kept.products.flatMap(({ place, before, after }) =>
      OWNER_KEYS.filter(([, field]) => before.readable && before[field] !== after[field]).map(([key, field]) => {
        const owner = after[field];
        const message = `${phraseFor(place)} now has ${owner === undefined ? `no ${key}` : `the ${key} ${quoted(owner)}`}`;
        return { place, detail: [key], at: after.at.child(key), message };
      }),
    ),
};
