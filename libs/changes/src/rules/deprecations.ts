import { type Column, type Duration, quoted, type Table } from '#core';
import { type Comparison, type Kept, removalDate } from '../compare/comparison.js';
import { type Difference, phraseFor } from '../compare/difference.js';
import { ACCEPTED_FILE, BREAKING, type ChangeRule, SAFE } from './rule.js';

/** `promised` is the date from which the base allows the removal. */
type Deprecation = Kept<Table | Column> & { readonly promised: string | undefined };

function changedDeprecations({ kept }: Comparison): Deprecation[] {
  return [
    ...kept.tables.map((tables) => ({ ...tables, promised: tables.before.deprecated })),
    ...kept.columns.map((columns) => ({ ...columns, promised: removalDate(columns.before, columns.tables.before) })),
  ].filter(({ before, after }) => before.deprecated !== after.deprecated || before.replacedBy !== after.replacedBy);
}

/** The longer of the two repos' periods, so that one change cannot both shorten the notice and profit from that. */
function noticeOf({ repos }: Comparison): Duration {
  const before = repos.before.root.conventions.deprecationNotice.value;
  const after = repos.after.root.conventions.deprecationNotice.value;
  return before.minutes > after.minutes ? before : after;
}

/** In milliseconds. */
function endOfNotice(comparison: Comparison): number {
  return Date.parse(comparison.today) + Math.ceil(noticeOf(comparison).minutes / 1440) * 86_400_000;
}

function isTooSoon(comparison: Comparison, { after: { deprecated }, promised }: Deprecation): boolean {
  if (deprecated === undefined || (promised !== undefined && deprecated >= promised)) return false;
  return Date.parse(deprecated) < endOfNotice(comparison);
}

function differenceOf({ place, after: { deprecated, replacedBy, at } }: Deprecation): Difference {
  const whatHappened = deprecated ? `is deprecated, and may go from ${deprecated}` : 'is no longer deprecated';
  const successor = deprecated && replacedBy ? `; its successor is ${quoted(replacedBy)}` : '';
  return { place, at: at.child('deprecated'), message: `${phraseFor(place)} ${whatHappened}${successor}` };
}

export const noticeTooShort: ChangeRule = {
  ...BREAKING,
  id: 'notice-too-short',
  failsWhen: 'A new or earlier `deprecated` date leaves readers less time than `conventions.deprecation_notice`.',
  why: 'From that date on, the removal counts as safe.',
  fix: `Choose a later date, or add the change's id and a reason to \`${ACCEPTED_FILE}\`.`,
  check: (comparison) =>
    changedDeprecations(comparison)
      .filter((deprecation) => isTooSoon(comparison, deprecation))
      .map((deprecation) => {
        const earliest = new Date(endOfNotice(comparison)).toJSON()?.slice(0, 10) ?? 'a later day';
        const note = `readers get ${noticeOf(comparison).text} of notice, so the date must be ${earliest} or later`;
        return { ...differenceOf(deprecation), note };
      }),
};

export const deprecationChanged: ChangeRule = {
  ...SAFE,
  id: 'deprecation-changed',
  failsWhen: '`deprecated` is set with enough notice, moved or taken back, or `replaced_by` changes.',
  check: (comparison) =>
    changedDeprecations(comparison)
      .filter((deprecation) => !isTooSoon(comparison, deprecation))
      .filter(({ before, after }) => (before.deprecated ?? after.deprecated) !== undefined)
      .map(differenceOf),
};
