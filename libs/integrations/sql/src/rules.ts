import { type ColumnRule, type Scalar, scalarText, sqlIdentifier, sqlLiteral, type TableRule } from '#core';

type RowCountRule = Extract<TableRule, { rule: 'row_count' }>;

/** A quoted literal takes the type of the column, so that `1` is accepted in a text column and `'1'` in a number. */
function untyped(value: Scalar): string {
  return sqlLiteral(scalarText(value));
}

/** The condition under which a row breaks `not_null` or `accepted_values`. */
export function breaksRule(column: string, rule: ColumnRule): string {
  const name = sqlIdentifier(column);
  if (rule.rule === 'accepted_values') return `${name} NOT IN (${rule.values.map(untyped).join(', ')})`;
  return `${name} IS NULL`;
}

/** One row for each value that is repeated. */
export function repeatedValues(relation: string, column: string): string {
  const name = sqlIdentifier(column);
  return `SELECT ${name} FROM ${relation} WHERE ${name} IS NOT NULL GROUP BY ${name} HAVING count(*) > 1`;
}

export function outOfBounds(count: string, { min, max }: RowCountRule): string {
  const bounds = [min === undefined ? [] : `${count} < ${min}`, max === undefined ? [] : `${count} > ${max}`];
  return bounds.flat().join(' OR ');
}

/** Quoted text, a comment, a run of semicolons and spaces, or any other character. */
const SQL_TOKEN =
  /\b[Ee]'(?:[^'\\]|\\.)*'|'[^']*'|"[^"]*"|(\$(?:[A-Za-z_]\w*)?\$).*?\1|--[^\n]*|\/\*.*?\*\/|[;\s]+|./gs;

/** People end a query with a semicolon, which is an error inside the brackets of a subquery. */
function withoutTerminator(sql: string): string {
  const tokens = [...sql.matchAll(SQL_TOKEN)].map(([token]) => token);
  const last = tokens.findLastIndex((token) => !/^(?:[;\s]|--|\/\*)/.test(token));
  return tokens
    .map((token, index) => (index > last && /^[;\s]/.test(token) ? token.replaceAll(';', '') : token))
    .join('')
    .trim();
}

/**
 * A query for what breaks a table rule: no rows where it holds. `relation` is placed as it is.
 * The query may end in a line comment.
 */
export function violations(relation: string, rule: TableRule): string {
  switch (rule.rule) {
    case 'primary_key': {
      const columns = rule.columns.map((column) => sqlIdentifier(column));
      const key = columns.join(', ');
      const broken = ['count(*) > 1', ...columns.map((column) => `${column} IS NULL`)].join(' OR ');
      return `SELECT ${key}\nFROM ${relation}\nGROUP BY ${key}\nHAVING ${broken}`;
    }
    case 'row_count':
      return `SELECT count(*) AS row_count\nFROM ${relation}\nHAVING ${outOfBounds('count(*)', rule)}`;
    case 'sql':
      return withoutTerminator(rule.sql);
  }
}
