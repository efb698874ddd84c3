import { createHash } from 'node:crypto';
import {
  type Column,
  type ColumnRule,
  ExactNumber,
  listed,
  quoted,
  type Severity,
  type Site,
  type Table,
  type TableRule,
  unique,
} from '#core';
import type { Place } from '../model.js';
import type { ChangeKind } from '../rules.js';
import { type Difference, idOf, pair, the, type Versions } from './difference.js';
import { reflowed } from './shared.js';

type QualityRule = ColumnRule | TableRule;

const STRENGTH: Readonly<Record<Severity, number>> = { none: 0, warning: 1, error: 2 };

const WEAKENED: Readonly<Record<QualityRule['rule'], ChangeKind>> = {
  not_null: 'not-null-weakened',
  unique: 'unique-weakened',
  accepted_values: 'accepted-values-weakened',
  primary_key: 'primary-key-weakened',
  row_count: 'check-changed',
  sql: 'check-changed',
};

/** What a rule demands, in a form that order and spelling do not change. The audits compare values as text too. */
function termsOf(rule: QualityRule): string[] {
  switch (rule.rule) {
    case 'accepted_values':
      return unique(rule.values.map((value) => (value instanceof ExactNumber ? value.literal : String(value)))).sort();
    case 'primary_key':
      return unique(rule.columns).sort();
    case 'row_count':
      return (['min', 'max'] as const).flatMap((bound) => (rule[bound] === undefined ? [] : `${bound} ${rule[bound]}`));
    case 'sql':
      return [reflowed(rule.sql)];
    default:
      return [];
  }
}

const keyOf = (rule: QualityRule): string => JSON.stringify([rule.rule, ...termsOf(rule)]);

/** The rules that are switched on, each once, with its highest severity. */
function inForce(rules: readonly QualityRule[]): QualityRule[] {
  const weakestFirst = rules.toSorted((a, b) => STRENGTH[a.severity] - STRENGTH[b.severity]);
  return [
    ...new Map(weakestFirst.filter(({ severity }) => severity !== 'none').map((rule) => [keyOf(rule), rule])).values(),
  ];
}

function nameOf(rule: QualityRule): string {
  if (rule.rule === 'sql') return `sql ${quoted(reflowed(rule.sql))}`;
  return rule.rule === 'primary_key' || rule.rule === 'row_count'
    ? `${rule.rule} (${listed(termsOf(rule))})`
    : rule.rule;
}

function detailOf(kind: ChangeKind, rule: QualityRule): string[] {
  if (kind === 'primary-key-weakened') return termsOf(rule);
  if (kind !== 'rule-tightened' && kind !== 'check-changed') return [];
  if (termsOf(rule).length === 0) return [rule.rule];
  return [rule.rule, createHash('sha256').update(keyOf(rule)).digest('hex').slice(0, 8)];
}

/** The line that gave a rule its new severity: that of a changed default, or else the rule's own. */
function causeOf(rule: QualityRule, tables: Versions<Table>): Site {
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
): Difference[] {
  const difference = (kind: ChangeKind, rule: QualityRule, at: Site, news: string): Difference => {
    const message = `the rule ${nameOf(rule)} of ${the(place)} ${news}`;
    return { kind, place, detail: detailOf(kind, rule), at, message };
  };
  const { removed, added, kept } = pair(inForce(rules.before), inForce(rules.after), keyOf);
  return [
    ...removed.map((rule) => {
      const off = rules.after.find((other) => keyOf(other) === keyOf(rule));
      const [at, news] = off ? [causeOf(off, tables), 'was switched off'] : [around, 'was removed'];
      return difference(WEAKENED[rule.rule], rule, at, news);
    }),
    ...added.map((rule) => difference('rule-tightened', rule, rule.at, 'is new')),
    ...kept
      .filter(({ before, after }) => before.severity !== after.severity)
      .map(({ before, after }) => {
        const kind = after.severity === 'error' ? 'rule-tightened' : WEAKENED[after.rule];
        return difference(kind, after, causeOf(after, tables), `went from ${before.severity} to ${after.severity}`);
      }),
  ];
}

/** Any other list breaks a reader: one that handles each value meets a new one, or waits for one that never comes. */
function changedValues(place: Place, rules: Versions<readonly QualityRule[]>): Difference | undefined {
  const lists = (all: readonly QualityRule[]) => inForce(all.filter(({ rule }) => rule === 'accepted_values'));
  const [before, after] = [lists(rules.before), lists(rules.after)];
  const [changed] = pair(before, after, keyOf).added;
  if (before.length === 0 || changed === undefined) return undefined;
  const { removed, added } = pair(unique(before.flatMap(termsOf)), termsOf(changed), String);
  const news = Object.entries({ gain: added, lose: removed })
    .filter(([, values]) => values.length > 0)
    .map(([verb, values]) => `${verb} ${listed(values.map(quoted))}`);
  const message = `the accepted values of ${the(place)} ${news.join(' and ') || 'changed'}`;
  return { kind: 'accepted-values-changed', place, at: changed.at, message };
}

export function compareColumnRules(place: Place, tables: Versions<Table>, columns: Versions<Column>): Difference[] {
  const rules = { before: columns.before.rules, after: columns.after.rules };
  const around = columns.after.at.child('rules');
  const changed = changedValues(place, rules);
  // A column may have several lists of values, whose weakening is one change.
  const once = (found: Difference[]) => [
    ...new Map(found.map((difference) => [idOf(difference), difference])).values(),
  ];
  if (changed === undefined) return once(compareRules(place, tables, rules, around));
  const others = (all: readonly QualityRule[]) => all.filter(({ rule }) => rule !== 'accepted_values');
  return [
    changed,
    ...compareRules(place, tables, { before: others(rules.before), after: others(rules.after) }, around),
  ];
}

export function compareTableRules(place: Place, tables: Versions<Table>): Difference[] {
  const rules = { before: tables.before.rules, after: tables.after.rules };
  return compareRules(place, tables, rules, tables.after.at.child('rules'));
}
