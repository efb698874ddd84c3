import type { OutputPort } from '#core';
import { phraseFor } from '../compare/difference.js';
import { BREAKING, type ChangeRule, SAFE } from './rule.js';

const minutesOf = ({ freshness }: OutputPort): number => freshness?.minutes ?? Number.POSITIVE_INFINITY;

function promises(differ: (before: number, after: number) => boolean): ChangeRule['check'] {
  return ({ kept }) =>
    kept.ports
      .filter(({ before, after }) => before.readable && differ(minutesOf(before), minutesOf(after)))
      .map(({ place, before, after }) => {
        const [old = 'no promise', now = 'no promise'] = [before.freshness?.text, after.freshness?.text];
        const message = `the freshness of ${phraseFor(place)} went from ${old} to ${now}`;
        return { place, at: after.at.child('freshness'), message };
      });
}

export const FRESHNESS_RULES: readonly ChangeRule[] = [
  {
    ...BREAKING,
    id: 'freshness-weakened',
    failsWhen: '`freshness` is lengthened or dropped.',
    check: promises((before, after) => after > before),
  },
  {
    ...SAFE,
    id: 'freshness-tightened',
    failsWhen: '`freshness` is added or shortened.',
    check: promises((before, after) => after < before),
  },
];
