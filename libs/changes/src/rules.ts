import type { Rule, RuleText } from '#core';

export type ChangeClass = 'breaking' | 'access' | 'safe';

export const ACCEPTED_FILE = 'accepted-changes.txt';

const BREAKING = {
  'product-removed': 'A product is removed or renamed.',
  'port-removed': 'An output port is removed or renamed.',
  'table-removed': 'A table is removed from a port, or renamed.',
  'column-removed': 'A column is removed or renamed.',
  'type-changed': 'A column gets a type that is neither the same nor wider.',
  'pii-added': 'A column becomes PII.',
  'not-null-weakened': '`not_null` is removed, or its severity is lowered.',
  'unique-weakened': '`unique` is removed, or its severity is lowered.',
  'primary-key-weakened': '`primary_key` is removed, gets other columns, or its severity is lowered.',
  'accepted-values-weakened': '`accepted_values` is removed, or its severity is lowered.',
  'accepted-values-changed': '`accepted_values` gains or loses a value.',
  'freshness-weakened': '`freshness` is lengthened or dropped.',
  'reader-removed': 'A role can no longer read a port.',
  'pii-reader-removed': 'A role still reads a port, but no longer its PII.',
} as const;

const ACCESS = {
  'reader-added': 'A role can now read a port, or a table that moved to its port.',
  'pii-reader-added': 'A role can now read the PII of a port.',
  'pii-removed': 'A column is no longer PII.',
  'pii-replaced': 'A new column that is not PII may be a PII column under another name or in another place.',
  'role-changed': 'A product gets another role, which owns its private tables.',
  'warehouse-changed': 'The warehouse changes, and with it how access is enforced.',
} as const;

const SAFE = {
  'product-added': 'A product is added.',
  'port-added': 'An output port is added.',
  'table-added': 'A table is added to a port.',
  'column-added': 'A column is added.',
  'type-respelled': 'A type is spelled another way.',
  'type-widened': 'A column gets a type that holds every value of the old one.',
  'rule-tightened': 'A rule is added, or its severity is raised.',
  'check-changed': 'A `row_count` or `sql` rule is changed, lowered or removed, or `freshness_column` changes.',
  'freshness-tightened': '`freshness` is added or shortened.',
  'description-changed': 'A description changes.',
  'owner-changed': 'The owner or the technical owner changes.',
  'deprecation-changed': '`deprecated` is set, moved or taken back.',
  'deprecated-removed': 'Something is removed that the base marks `deprecated` with a date that has come.',
  'unused-reader-removed': 'A `product:` reader that no longer reads the port loses access.',
} as const;

export type ChangeKind = keyof typeof BREAKING | keyof typeof ACCESS | keyof typeof SAFE;

export function classOf(kind: ChangeKind): ChangeClass {
  if (kind in BREAKING) return 'breaking';
  return kind in ACCESS ? 'access' : 'safe';
}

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

function texts(kinds: Readonly<Record<string, string>>, why: string, fix: string): RuleText[] {
  return Object.entries(kinds).map(([id, failsWhen]) => ({ id, failsWhen, why, fix }));
}

/** What each id that a comparison can report means. */
export const CHANGE_RULES: readonly RuleText[] = [
  ...texts(BREAKING, 'Readers rely on it.', `Undo it, or add its id and a reason to \`${ACCEPTED_FILE}\`.`),
  ...texts(ACCESS, 'Someone sees data that they did not see before.', 'Check that this is meant.'),
  ...texts(SAFE, 'It breaks no reader.', 'Nothing.'),
  ...Object.values(DIFF_RULES),
];
