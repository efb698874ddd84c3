import type { ColumnRule, TableRule } from '#core';

const NO_ROWS = { mustBe: 0 };

function columnMetric(rule: ColumnRule): object {
  if (rule.rule === 'accepted_values') return { metric: 'invalidValues', arguments: { validValues: rule.values } };
  return { metric: rule.rule === 'not_null' ? 'nullValues' : 'duplicateValues' };
}

/** `not_null` and `unique` are keys of the property where they are enforced, and checks where they only warn. */
export function columnQuality(rules: readonly ColumnRule[]): object[] {
  return rules
    .filter(({ rule, severity }) => severity === 'warning' || (severity === 'error' && rule === 'accepted_values'))
    .map((rule) => ({ type: 'library', ...columnMetric(rule), ...NO_ROWS, severity: rule.severity }));
}

function tableChecks(rule: TableRule): object[] {
  switch (rule.rule) {
    case 'primary_key':
      return [{ type: 'library', metric: 'duplicateValues', arguments: { properties: rule.columns }, ...NO_ROWS }];
    case 'row_count':
      // One check for each bound, since `mustBeBetween` leaves its ends out.
      return Object.entries({ mustBeGreaterOrEqualTo: rule.min, mustBeLessOrEqualTo: rule.max })
        .filter(([, bound]) => bound !== undefined)
        .map(([operator, bound]) => ({ type: 'library', metric: 'rowCount', [operator]: bound }));
    case 'sql': {
      // Not of type `sql`, which tools run as a reader: the query names private tables.
      const description = 'The query selects the rows that break the rule.';
      return [{ type: 'custom', engine: 'datapatchbay', description, implementation: rule.sql }];
    }
  }
}

export function tableQuality(rules: readonly TableRule[]): object[] {
  return rules
    .filter(({ severity }) => severity !== 'none')
    .flatMap((rule) => tableChecks(rule).map((check) => ({ ...check, severity: rule.severity })));
}
