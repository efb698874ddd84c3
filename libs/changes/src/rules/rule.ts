import type { RuleText } from '#core';
import type { Comparison } from '../compare/comparison.js';
import type { Difference } from '../compare/difference.js';
import type { ChangeClass } from '../model.js';

export const ACCEPTED_FILE = 'accepted-changes.txt';

/** Like a rule of `dpb validate`, with a class in place of the severity, and a check that is given two repos. */
export interface ChangeRule extends RuleText {
  readonly class: ChangeClass;
  check(comparison: Comparison): readonly Difference[];
}

export const BREAKING = {
  class: 'breaking',
  why: 'Readers rely on it.',
  fix: `Undo it, or add its id and a reason to \`${ACCEPTED_FILE}\`.`,
} as const;

export const ACCESS = {
  class: 'access',
  why: 'Someone sees data that they did not see before.',
  fix: 'Check that this is meant.',
} as const;

export const SAFE = { class: 'safe', why: 'It breaks no reader.', fix: 'Nothing.' } as const;
