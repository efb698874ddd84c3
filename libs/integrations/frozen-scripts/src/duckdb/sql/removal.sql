-- removal: the statements that drop what bears the product's stamp and has left its files.
CREATE OR REPLACE TEMP VIEW dpb_removal AS
WITH leftover AS (
  SELECT schema_name, name, kind FROM dpb_object o, dpb_product
  WHERE details IS NOT NULL AND NOT EXISTS (
    SELECT 1 FROM dpb_column c WHERE c.table_name = o.name
      AND (o.schema_name = port OR o.schema_name = lower(published_schema) AND mode = 'audited'))
), in_use (schema_name) AS (
  SELECT schema_name FROM dpb_object ANTI JOIN leftover USING (schema_name, name)
  UNION SELECT port FROM dpb_column
  UNION SELECT lower(published_schema) FROM dpb_product WHERE mode = 'audited'
  UNION SELECT lower(schema_name) FROM duckdb_sequences()
  UNION SELECT lower(schema_name) FROM duckdb_types()
  UNION SELECT lower(schema_name) FROM duckdb_functions() WHERE NOT internal
)
SELECT 1 AS step, 'DROP ' || kind || ' ' || dpb_target(schema_name, name) AS statement FROM leftover
UNION
SELECT 2, 'DROP SCHEMA ' || dpb_quote(schema_name) FROM leftover ANTI JOIN in_use USING (schema_name);
