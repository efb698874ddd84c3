import { type NamedProduct, sqlIdentifier, sqlLiteral, type Table } from '#core';
import type { ColumnComparison } from '../shared/audit.js';

function columnsOf(relation: string): string {
  return `SELECT attname AS name, format_type(atttypid, atttypmod) AS type, atttypid, atttypmod FROM pg_attribute
  WHERE attrelid = to_regclass(${sqlLiteral(relation)}) AND attnum > 0 AND NOT attisdropped`;
}

/** An empty table of the declared types lets Postgres resolve every way of spelling them. */
export function columnComparison(product: NamedProduct, table: Table): ColumnComparison {
  const columns = table.columns.map(({ name, type }) => `  ${sqlIdentifier(name)} ${type}`);
  return {
    setUp: [`CREATE TEMP TABLE dpb_contract (\n${columns.join(',\n')}\n) ON COMMIT DROP`],
    declared: columnsOf('pg_temp.dpb_contract'),
    actual: columnsOf(sqlIdentifier(product.names.privateSchema, table.name)),
    // A type that is declared without a length or precision admits any.
    differs: 'declared.atttypid <> actual.atttypid OR declared.atttypmod NOT IN (-1, actual.atttypmod)',
  };
}
