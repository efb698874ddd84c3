import { quoted } from '#core';
import type { Comparison } from '../compare/comparison.js';
import { type Difference, phraseFor } from '../compare/difference.js';
import { demandOf, fingerprintOf, type QualityChange, qualityChanges } from '../compare/quality.js';
import { BREAKING, type ChangeRule, SAFE } from './rule.js';

function changes(comparison: Comparison, wanted: QualityChange['outcome']): QualityChange[] {
  return qualityChanges(comparison).filter(({ outcome }) => outcome === wanted);
}

function weakened(...names: readonly QualityChange['rule']['rule'][]): (comparison: Comparison) => QualityChange[] {
  return (comparison) => changes(comparison, 'weakened').filter(({ rule }) => names.includes(rule.rule));
}

const fingerprinted = (change: QualityChange): Difference => ({ ...change, detail: fingerprintOf(change.rule) });

function freshnessColumns({ kept }: Comparison): Difference[] {
  return kept.tables
    .filter(({ before, after }) => before.freshnessColumn !== after.freshnessColumn)
    .map(({ place, after: { freshnessColumn, at } }) => {
      const whatHappened = freshnessColumn ? `now measured on ${quoted(freshnessColumn)}` : 'no longer measured';
      const message = `the freshness of ${phraseFor(place)} is ${whatHappened}`;
      return { place, detail: ['freshness'], at: at.child('freshness_column'), message };
    });
}

export const QUALITY_RULES: readonly ChangeRule[] = [
  {
    ...BREAKING,
    id: 'not-null-weakened',
    failsWhen: '`not_null` is removed, or its severity is lowered.',
    check: weakened('not_null'),
  },
  {
    ...BREAKING,
    id: 'unique-weakened',
    failsWhen: '`unique` is removed, or its severity is lowered.',
    check: weakened('unique'),
  },
  {
    ...BREAKING,
    id: 'primary-key-weakened',
    failsWhen: '`primary_key` is removed, gets other columns, or its severity is lowered.',
    check: (comparison) => weakened('primary_key')(comparison).map((key) => ({ ...key, detail: demandOf(key.rule) })),
  },
  {
    ...BREAKING,
    id: 'accepted-values-weakened',
    failsWhen: '`accepted_values` is removed, or its severity is lowered.',
    check: weakened('accepted_values'),
  },
  {
    ...BREAKING,
    id: 'accepted-values-changed',
    failsWhen: '`accepted_values` gains or loses a value.',
    check: (comparison) => changes(comparison, 'values'),
  },
  {
    ...SAFE,
    id: 'rule-tightened',
    failsWhen: 'A rule is added, or its severity is raised.',
    check: (comparison) => changes(comparison, 'tightened').map(fingerprinted),
  },
  {
    ...SAFE,
    id: 'check-changed',
    failsWhen: 'A `row_count` or `sql` rule is changed, lowered or removed, or `freshness_column` changes.',
    check: (comparison) => [
      ...weakened('row_count', 'sql')(comparison).map(fingerprinted),
      ...freshnessColumns(comparison),
    ],
  },
];
