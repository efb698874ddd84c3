-- DuckDB keeps a view when its table is dropped. Only those that are missing, or no longer fit it, are written.
INSERT INTO dpb_wanted
WITH shown AS (
  SELECT schema_name AS port, name AS table_name, details->>'source' AS source,
    unnest((details->'columns')::text[]) AS name
  FROM dpb_object WHERE kind = 'VIEW'
), broken AS (
  SELECT port, table_name FROM shown s ANTI JOIN dpb_object_column c
    ON (c.schema_name, c.table_name, c.name) = (lower(source), s.table_name, s.name)
)
SELECT c.*, private_schema, false FROM dpb_column c, dpb_product
WHERE (lower(private_schema), table_name) IN (SELECT schema_name, name FROM dpb_object)
  AND ((port, table_name) NOT IN (SELECT schema_name, name FROM dpb_object) OR (port, table_name) IN (FROM broken));
