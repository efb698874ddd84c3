import type { Position, Site } from '#core';
import type { Place } from '../model.js';
import type { ChangeKind } from '../rules.js';
import { type Difference, the, type Versions } from './difference.js';

interface Deprecatable {
  readonly deprecated: string | undefined;
  readonly at: Site;
}

/** Text that was only wrapped anew is the same text. */
export function reflowed(text: string | undefined): string {
  return text?.replace(/\s+/g, ' ').trim() ?? '';
}

/** A product and its main port have one name, so ids of a kind that both can have need this too. */
function levelOf({ port }: Place): string[] {
  return port === undefined ? ['product'] : [];
}

export function compareDescriptions(
  place: Place,
  { before, after }: Versions<{ readonly description: string | undefined; readonly at: Site }>,
): Difference[] {
  if (before.description === after.description || reflowed(before.description) === reflowed(after.description))
    return [];
  const message = `the description of ${the(place)} changed`;
  return [{ kind: 'description-changed', place, detail: levelOf(place), at: after.at.child('description'), message }];
}

export function compareDeprecations(place: Place, { before, after }: Versions<Deprecatable>): Difference[] {
  if (before.deprecated === after.deprecated) return [];
  const news = after.deprecated ? `is deprecated, and may go from ${after.deprecated}` : 'is no longer deprecated';
  return [{ kind: 'deprecation-changed', place, at: after.at.child('deprecated'), message: `${the(place)} ${news}` }];
}

export function addition(kind: ChangeKind, place: Place, at: Site): Difference {
  return { kind, place, at, message: `${the(place)} was added` };
}

/** `deprecated` is the date from which the base allows it. */
export function removal(
  kind: ChangeKind,
  place: Place,
  at: Site | Position,
  { deprecated, today }: { readonly deprecated: string | undefined; readonly today: string },
): Difference {
  const message = `${the(place)} was removed`;
  if (deprecated === undefined) return { kind, place, at, message };
  if (deprecated > today) return { kind, place, at, message: `${message} before its date, ${deprecated}` };
  return {
    kind: 'deprecated-removed',
    place,
    detail: levelOf(place),
    at,
    message: `${message}, as announced for ${deprecated}`,
  };
}
