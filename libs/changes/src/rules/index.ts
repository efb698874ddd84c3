import type { RuleText } from '#core';
import { ADDITION_RULES } from './additions.js';
import { deprecationChanged, noticeTooShort } from './deprecations.js';
import { descriptionChanged, ownerChanged } from './documentation.js';
import { FRESHNESS_RULES } from './freshness.js';
import { piiAdded, piiRemoved } from './pii-marks.js';
import { piiReached } from './pii-reached.js';
import { piiReplaced } from './pii-replaced.js';
import { DIFF_RULES } from './problems.js';
import { QUALITY_RULES } from './quality.js';
import { READER_RULES } from './readers.js';
import { REMOVAL_RULES } from './removals.js';
import type { ChangeRule } from './rule.js';
import { roleChanged, ruleLowered, warehouseChanged } from './settings.js';
import { TYPE_RULES } from './types.js';

export const RULES: readonly ChangeRule[] = [
  ...REMOVAL_RULES,
  noticeTooShort,
  deprecationChanged,
  ...TYPE_RULES,
  piiAdded,
  piiRemoved,
  piiReplaced,
  piiReached,
  ...QUALITY_RULES,
  ...FRESHNESS_RULES,
  ...READER_RULES,
  roleChanged,
  warehouseChanged,
  ruleLowered,
  ...ADDITION_RULES,
  descriptionChanged,
  ownerChanged,
];

/** What each id that a comparison can report means. */
export const CHANGE_RULES: readonly RuleText[] = [...RULES, ...Object.values(DIFF_RULES)];
