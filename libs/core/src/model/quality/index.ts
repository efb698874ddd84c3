import type { Site } from '../../syntax/problems/problem.js';
import type { Severity } from '../settings.js';
import { COLUMN_RULES, type ColumnRuleArguments } from './column-rules.js';
import type { QualityKind, RuleSite } from './kind.js';
import { TABLE_RULES, type TableRuleArguments } from './table-rules.js';

type RuleOf<Arguments> = {
  [Name in keyof Arguments]: Arguments[Name] & {
    readonly rule: Name;
    /** Resolved: the rule's own, else the cascaded one. */
    readonly severity: Severity;
    readonly at: Site;
  };
}[keyof Arguments];

export type ColumnRule = RuleOf<ColumnRuleArguments>;
export type TableRule = RuleOf<TableRuleArguments>;
export type QualityRule = ColumnRule | TableRule;

const KINDS = { ...COLUMN_RULES, ...TABLE_RULES };

export function kindOf({ rule }: Pick<QualityRule, 'rule'>): QualityKind<object> {
  return KINDS[rule];
}

/** A rule's arguments as people read them, such as `min 1`. */
export function termsOf(rule: Pick<QualityRule, 'rule'>): readonly string[] {
  return kindOf(rule).terms(rule);
}

/** The schema has decided whether `written` is a column's rule or a table's. */
export function readRule<Rule extends QualityRule>(
  written: Rule['rule'] | { readonly rule?: Rule['rule'] | null; readonly severity?: Severity | null },
  cascaded: Severity,
  site: RuleSite,
): Rule | undefined {
  const data = typeof written === 'string' ? { rule: written, severity: undefined } : written;
  const given = data.rule && kindOf({ rule: data.rule }).read(data, site);
  return given ? ({ rule: data.rule, ...given, severity: data.severity ?? cascaded, at: site.at } as Rule) : undefined;
}
