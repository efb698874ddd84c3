import type { Level } from '../compare/comparison.js';
import { phraseFor } from '../compare/difference.js';
import { type ChangeRule, SAFE } from './rule.js';

function additionRule(level: Level, failsWhen: string): ChangeRule {
  return {
    ...SAFE,
    id: `${level}-added`,
    failsWhen,
    check: ({ added }) =>
      added
        .filter((one) => one.level === level)
        .map(({ place, at }) => ({ place, at, message: `${phraseFor(place)} was added` })),
  };
}

export const ADDITION_RULES: readonly ChangeRule[] = [
  additionRule('product', 'A product is added.'),
  additionRule('port', 'An output port is added.'),
  additionRule('table', 'A table is added to a port.'),
  additionRule('column', 'A column is added.'),
];
