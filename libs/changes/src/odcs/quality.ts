import { kindOf, type QualityRule } from '#core';

/** Where they are enforced, these are keys of the property instead. */
const PROPERTY_KEYS = ['not_null', 'unique'];

export function qualityChecks(rules: readonly QualityRule[]): object[] {
  return rules
    .filter(({ rule, severity }) => severity === 'warning' || (severity === 'error' && !PROPERTY_KEYS.includes(rule)))
    .flatMap((rule) =>
      kindOf(rule)
        .odcs(rule)
        .map((check) => ({ ...check, severity: rule.severity })),
    );
}
