import {
  type NamedProduct,
  quoted,
  type Severity,
  type SqlScript,
  sqlIdentifier,
  sqlLiteral,
  type Table,
  type TableRule,
  type Transaction,
  termsOf,
} from '#core';
import { breaksRule, outOfBounds, repeatedValues, violations } from '../../../sql/src/rules.js';

type Kind = Exclude<Severity, 'none'>;

/** How a warehouse describes a table. Each query selects `(name, type)`. */
export interface ColumnComparison {
  readonly setUp: readonly string[];
  readonly declared: string;
  /** No rows where the table does not exist. */
  readonly actual: string;
  /** The condition that the rows `declared` and `actual` differ in type. */
  readonly differs: string;
}

/** A number that the one scan of a table counts, and when that number breaks a rule. */
interface Measure {
  readonly kind: Kind;
  readonly label: string;
  readonly aggregate: string;
  readonly isBroken: (count: string) => string;
}

function switchedOn<R extends { readonly severity: Severity }>(rules: readonly R[]): (R & { severity: Kind })[] {
  return rules.filter((rule): rule is R & { severity: Kind } => rule.severity !== 'none');
}

function describe(rule: TableRule): string {
  const terms = termsOf(rule).join(', ');
  return rule.rule === 'sql' ? `sql ${quoted(terms.replace(/\s+/g, ' '))}` : `${rule.rule} (${terms})`;
}

function message(label: string, count: string, noun: string): string {
  return `${sqlLiteral(`${label} is broken: `)} || ${count} || ' ${noun}(s)'`;
}

function measuresOf(table: Table): Measure[] {
  const ofColumns = table.columns.flatMap((column) =>
    switchedOn(column.rules)
      .filter((rule) => rule.rule !== 'unique')
      .map((rule) => ({
        kind: rule.severity,
        label: `${table.name}.${column.name}: ${rule.rule}`,
        aggregate: `count(*) FILTER (WHERE ${breaksRule(column.name, rule)})`,
        isBroken: (count: string) => `${count} > 0`,
      })),
  );
  const ofTable = switchedOn(table.rules)
    .filter((rule) => rule.rule === 'row_count')
    .map((rule) => ({
      kind: rule.severity,
      label: `${table.name}: ${describe(rule)}`,
      aggregate: 'count(*)',
      isBroken: (count: string) => outOfBounds(count, rule),
    }));
  return [...ofColumns, ...ofTable];
}

/**
 * The table, with NULL for any column that it lacks, so that one missing column hides no other rule.
 * SQL looks up a name that the inner query lacks in the outer one.
 */
function withMissingAsNull(relation: string, table: Table): string {
  const names = table.columns
    .filter(({ rules }) => rules.some(({ rule, severity }) => rule !== 'unique' && severity !== 'none'))
    .map(({ name }) => sqlIdentifier(name));
  if (names.length === 0) return relation;
  const nulls = names.map((name) => `      CAST(NULL AS text) AS ${name}`).join(',\n');
  return `(
    SELECT built.* FROM (SELECT\n${nulls}
    ) AS if_missing, LATERAL (SELECT ${names.join(', ')} FROM ${relation} AS "the table") AS built
  ) AS audited`;
}

function oneScan(relation: string, table: Table): Transaction[] {
  const measures = measuresOf(table);
  if (measures.length === 0) return [];
  const counts = measures.map(({ aggregate }, index) => `    ${aggregate} AS n${index + 1}`);
  const reports = measures.map(({ kind, label, isBroken }, index) => {
    const count = `n${index + 1}`;
    return `SELECT '${kind}' AS kind, ${message(label, count, 'row')} AS text FROM scan WHERE ${isBroken(count)}`;
  });
  const scan = `WITH scan AS MATERIALIZED (\n  SELECT\n${counts.join(',\n')}\n  FROM ${withMissingAsNull(relation, table)}\n)`;
  return [
    {
      purpose: `check the rows of ${table.name}`,
      onFailure: measures.some(({ kind }) => kind === 'error') ? 'error' : 'warning',
      statements: [`${scan}\n${reports.join('\nUNION ALL\n')}`],
    },
  ];
}

function countRows(kind: Kind, label: string, noun: string, query: string): Transaction {
  const report = `SELECT '${kind}' AS kind, ${message(label, 'count(*)', noun)} AS text`;
  return {
    purpose: `check ${label}`,
    onFailure: kind,
    statements: [`${report}\nFROM (\n${query}\n) AS broken\nHAVING count(*) > 0`],
  };
}

function ownScans(relation: string, table: Table): Transaction[] {
  const ofColumns = table.columns.flatMap(({ name, rules }) =>
    switchedOn(rules)
      .filter((rule) => rule.rule === 'unique')
      .map(({ severity }) =>
        countRows(severity, `${table.name}.${name}: unique`, 'repeated value', repeatedValues(relation, name)),
      ),
  );
  const ofTable = switchedOn(table.rules)
    .filter((rule) => rule.rule !== 'row_count')
    .map((rule) => {
      const noun = rule.rule === 'primary_key' ? 'repeated or null key' : 'row';
      return countRows(rule.severity, `${table.name}: ${describe(rule)}`, noun, violations(relation, rule));
    });
  return [...ofColumns, ...ofTable];
}

function contractCheck(schema: string, table: Table, columns: ColumnComparison): Transaction[] {
  const severity = table.settings.severity.value;
  if (severity === 'none') return [];
  const kind = table.isOutput ? severity : 'warning';
  const comparison = `WITH declared AS (
  ${columns.declared}
), actual AS (
  ${columns.actual}
)
SELECT '${severity}' AS kind, ${sqlLiteral(`the build did not write ${schema}.${table.name}`)} AS text
WHERE NOT EXISTS (SELECT 1 FROM actual)
UNION ALL
SELECT '${kind}', ${sqlLiteral(`${table.name}.`)} || name || ' is declared as ' || declared.type
  || coalesce(', but was built as ' || actual.type, ', but is missing')
FROM declared LEFT JOIN actual USING (name)
WHERE EXISTS (SELECT 1 FROM actual)
  AND (actual.type IS NULL OR ${columns.differs})
ORDER BY text`;
  return [
    {
      purpose: `compare ${table.name} with its contract`,
      onFailure: kind,
      statements: [...columns.setUp, comparison],
    },
  ];
}

/** Each check is a transaction of its own, so that one that cannot run hides none of the others. */
export function auditScript(product: NamedProduct, table: Table, columns: ColumnComparison): SqlScript {
  const schema = product.names.privateSchema;
  const relation = sqlIdentifier(schema, table.name);
  return [...contractCheck(schema, table, columns), ...oneScan(relation, table), ...ownScans(relation, table)];
}
