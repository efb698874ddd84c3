import type { Rule, RuleText } from '#core';
import { ACCEPTED_FILE } from './rule.js';

/** The problems of a comparison itself. */
export const DIFF_RULES = {
  baseEmpty: {
    id: 'base-empty',
    severity: 'warning',
    failsWhen: 'The base has no datapatchbay repo.',
    why: 'Every product then counts as new, and nothing can break.',
    fix: 'Nothing, if this change starts the repo. Otherwise name another base.',
  },
  baseUnreadable: {
    id: 'base-unreadable',
    severity: 'warning',
    failsWhen: 'A part of the base is invalid, or is not in git.',
    why: 'A change to that part may be missed.',
    fix: 'Review that part by hand.',
  },
  productInvalid: {
    id: 'product-invalid',
    severity: 'warning',
    failsWhen: 'A changed product can be compared, but does not validate.',
    why: 'Its repair may be a further change.',
    fix: 'Run `dpb validate`, fix what it reports, and compare again.',
  },
  acceptanceInvalid: {
    id: 'acceptance-invalid',
    severity: 'error',
    failsWhen: `A new line of \`${ACCEPTED_FILE}\` gives no reason, or the file is not text.`,
    why: 'The reason is what a reviewer approves.',
    fix: 'Write the id, a space and the reason, in UTF-8.',
  },
  acceptanceUnused: {
    id: 'acceptance-unused',
    severity: 'warning',
    failsWhen: `A new line of \`${ACCEPTED_FILE}\` names no breaking change.`,
    why: 'It accepts nothing.',
    fix: 'Correct the id, or delete the line.',
  },
} as const satisfies Record<string, RuleText & Pick<Rule, 'severity'>>;
