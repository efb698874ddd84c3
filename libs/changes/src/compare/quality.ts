import { createHash } from 'node:crypto';
import {
  type Column,
  kindOf,
  listed,
  memoizeWeakly,
  type QualityRule,
  quoted,
  type Severity,
  type Site,
  type Table,
  termsOf,
  unique,
} from '#core';
import type { Place } from '../model.js';
import type { Comparison } from './comparison.js';
import { type Difference, pair, phraseFor, reflowed, type Versions } from './difference.js';

const STRENGTH: Readonly<Record<Severity, number>> = { none: 0, warning: 1, error: 2 };

/** What became of one quality rule. With `values`, a list of accepted values has other items. */
export interface QualityChange extends Difference {
  readonly rule: QualityRule;
  readonly outcome: 'weakened' | 'tightened' | 'values';
}

/** What a rule demands, in a form that order and spelling do not change. The audits compare values as text too. */
export function demandOf(rule: QualityRule): string[] {
  return kindOf(rule).isUnordered ? unique(termsOf(rule)).sort() : termsOf(rule).map(reflowed);
}

const keyOf = (rule: QualityRule): string => JSON.stringify([rule.rule, ...demandOf(rule)]);

/** The rules that are switched on, each once, with its highest severity. */
function inForce(rules: readonly QualityRule[]): QualityRule[] {
  const weakestFirst = rules.toSorted((a, b) => STRENGTH[a.severity] - STRENGTH[b.severity]);
  return [
    ...new Map(weakestFirst.filter(({ severity }) => severity !== 'none').map((rule) => [keyOf(rule), rule])).values(),
  ];
}

function nameOf(rule: QualityRule): string {
  const terms = rule.rule === 'accepted_values' ? [] : demandOf(rule);
  if (rule.rule === 'sql') return `sql ${quoted(terms.join())}`;
  return terms.length > 0 ? `${rule.rule} (${listed(terms)})` : rule.rule;
}

/** Tells a rule from the others in its place. */
export function fingerprintOf(rule: QualityRule): string[] {
  if (demandOf(rule).length === 0) return [rule.rule];
  return [rule.rule, createHash('sha256').update(keyOf(rule)).digest('hex').slice(0, 8)];
}

/** The line that gave a rule its new severity: that of a changed default, or else the rule's own. */
function severitySite(rule: QualityRule, tables: Versions<Table>): Site {
  const { value, level, at } = tables.after.settings.severity;
  const followsDefault = value === rule.severity && value !== tables.before.settings.severity.value;
  return followsDefault && level !== 'default' ? at : rule.at;
}

/** `around` is where a rule that is gone is reported. */
function compareRules(
  place: Place,
  tables: Versions<Table>,
  rules: Versions<readonly QualityRule[]>,
  around: Site,
): QualityChange[] {
  const difference = (outcome: QualityChange['outcome'], rule: QualityRule, at: Site, text: string): QualityChange => {
    return { outcome, rule, place, at, message: `the rule ${nameOf(rule)} of ${phraseFor(place)} ${text}` };
  };
  const { removed, added, kept } = pair(inForce(rules.before), inForce(rules.after), keyOf);
  return [
    ...removed.map((rule) => {
      const off = rules.after.find((other) => keyOf(other) === keyOf(rule));
      const [at, text] = off ? [severitySite(off, tables), 'was switched off'] : [around, 'was removed'];
      return difference('weakened', rule, at, text);
    }),
    ...added.map((rule) => difference('tightened', rule, rule.at, 'is new')),
    ...kept
      .filter(({ before, after }) => before.severity !== after.severity)
      .map(({ before, after }) => {
        const outcome = after.severity === 'error' ? 'tightened' : 'weakened';
        return difference(
          outcome,
          after,
          severitySite(after, tables),
          `went from ${before.severity} to ${after.severity}`,
        );
      }),
  ];
}

/** Any other list breaks a reader: one that handles each value meets a new one, or waits for one that never comes. */
function changedValues(place: Place, rules: Versions<readonly QualityRule[]>): QualityChange | undefined {
  const lists = (all: readonly QualityRule[]) => inForce(all.filter(({ rule }) => rule === 'accepted_values'));
  const [before, after] = [lists(rules.before), lists(rules.after)];
  const [changed] = pair(before, after, keyOf).added;
  if (before.length === 0 || changed === undefined) return undefined;
  const { removed, added } = pair(unique(before.flatMap(demandOf)), demandOf(changed), String);
  const edits = Object.entries({ gain: added, lose: removed })
    .filter(([, values]) => values.length > 0)
    .map(([verb, values]) => `${verb} ${listed(values.map(quoted))}`);
  const message = `the accepted values of ${phraseFor(place)} ${edits.join(' and ') || 'changed'}`;
  return { outcome: 'values', rule: changed, place, at: changed.at, message };
}

function compareColumnRules(place: Place, tables: Versions<Table>, columns: Versions<Column>): QualityChange[] {
  const rules = { before: columns.before.rules, after: columns.after.rules };
  const around = columns.after.at.child('rules');
  const changed = changedValues(place, rules);
  if (changed === undefined) return compareRules(place, tables, rules, around);
  const others = (all: readonly QualityRule[]) => all.filter(({ rule }) => rule !== 'accepted_values');
  return [
    changed,
    ...compareRules(place, tables, { before: others(rules.before), after: others(rules.after) }, around),
  ];
}

export const qualityChanges = memoizeWeakly(({ kept }: Comparison): QualityChange[] => [
  ...kept.columns.flatMap((columns) => compareColumnRules(columns.place, columns.tables, columns)),
  ...kept.tables.flatMap(({ place, before, after }) =>
    compareRules(place, { before, after }, { before: before.rules, after: after.rules }, after.at.child('rules')),
  ),
]);
