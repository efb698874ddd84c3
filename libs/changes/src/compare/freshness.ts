import type { OutputPort } from '#core';
import type { Place } from '../model.js';
import { type Difference, the, type Versions } from './difference.js';

export function compareFreshness(place: Place, { before, after }: Versions<OutputPort>): Difference[] {
  const minutesOf = ({ freshness }: OutputPort): number => freshness?.minutes ?? Number.POSITIVE_INFINITY;
  if (minutesOf(before) === minutesOf(after)) return [];
  const kind = minutesOf(after) > minutesOf(before) ? 'freshness-weakened' : 'freshness-tightened';
  const [old = 'no promise', now = 'no promise'] = [before.freshness?.text, after.freshness?.text];
  const message = `the freshness of ${the(place)} went from ${old} to ${now}`;
  return [{ kind, place, at: after.at.child('freshness'), message }];
}
