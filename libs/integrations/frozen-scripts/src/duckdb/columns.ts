import { type NamedProduct, sqlIdentifier, sqlLiteral, type Table } from '#core';
import type { ColumnComparison } from '../shared/audit.js';

/** `DESCRIBE` lets DuckDB resolve every way of spelling a type. */
export function columnComparison(product: NamedProduct, table: Table): ColumnComparison {
  const columns = table.columns.map(({ name, type }) => `    CAST(NULL AS ${type}) AS ${sqlIdentifier(name)}`);
  const schema = sqlLiteral(product.names.privateSchema);
  return {
    setUp: [],
    declared: `SELECT column_name AS name, column_type AS type FROM (DESCRIBE SELECT\n${columns.join(',\n')})`,
    actual: `SELECT lower(column_name) AS name, data_type AS type FROM duckdb_columns()
  WHERE database_name = current_database() AND lower(schema_name) = lower(${schema})
    AND lower(table_name) = ${sqlLiteral(table.name)}`,
    differs: 'declared.type <> actual.type',
  };
}
