import type { Severity } from '#core';

/** Written on every test, so that no default in `dbt_project.yml` weakens a contract. */
export function dbtSeverity(severity: Severity): 'error' | 'warn' {
  return severity === 'error' ? 'error' : 'warn';
}

export function isSwitchedOn(rule: { readonly severity: Severity }): boolean {
  return rule.severity !== 'none';
}
