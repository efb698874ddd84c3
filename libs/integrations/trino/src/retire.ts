import { sqlIdentifier, sqlLiteral } from '#core';
import { DEFAULT_STATE_SCHEMA } from './rules.js';

const quotedIn = (column: string): string => `'"' || replace(${column}, '"', '""') || '"'`;

/** The private schema stays, and so does a schema that someone made beforehand or has put something into. */
export function retire(folder: string, stateSchema = DEFAULT_STATE_SCHEMA): string {
  const records = `${sqlIdentifier(stateSchema)}.objects WHERE product = ${sqlLiteral(folder)}`;
  const relation = `${quotedIn('schema_name')} || '.' || ${quotedIn('name')}`;
  return `-- Trino cannot execute what a query returns: run this as the platform, then run its result.
-- Then install the rules file that \`dpb roles\` prints without the product.
WITH recorded AS (SELECT * FROM ${records}),
others AS (
  SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema IN (SELECT schema_name FROM recorded)
  EXCEPT SELECT schema_name, lower(name) FROM recorded
)
SELECT statement || ';' AS statement FROM (
  SELECT 1, 'DROP VIEW IF EXISTS ' || ${relation} FROM recorded WHERE kind = 'view'
  UNION ALL
  SELECT 2, 'DROP TABLE IF EXISTS ' || ${relation} FROM recorded WHERE kind = 'copy'
  UNION ALL
  SELECT 3, 'DROP SCHEMA IF EXISTS ' || ${quotedIn('schema_name')} FROM recorded
  WHERE kind = 'schema' AND json_extract_scalar(details, '$.holds') <> 'private' AND json_extract_scalar(details, '$.adopted') = 'false'
    AND schema_name NOT IN (SELECT table_schema FROM others)
  UNION ALL
  SELECT 4, ${sqlLiteral(`DELETE FROM ${records}`)}
) AS steps (step, statement)
ORDER BY step, statement;`;
}
