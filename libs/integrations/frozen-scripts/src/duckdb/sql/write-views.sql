-- write_views: the statements that make the wanted copies and views. DuckDB has no roles, so PII is always NULL.
WITH wanted AS (
  SELECT w.port, w.table_name, w.source, is_copied, stamp, published_schema,
    CASE WHEN is_copied THEN published_schema ELSE w.source END AS reads,
    coalesce(list(w.name ORDER BY w.position) FILTER (WHERE s.name IS NOT NULL), []) AS shown,
    coalesce(list(w.name ORDER BY w.position) FILTER (WHERE is_pii), []) AS pii,
    string_agg(CASE
      WHEN s.name IS NULL THEN 'CAST(NULL AS ' || w.type || ') AS '
      WHEN is_pii THEN 'CASE WHEN false THEN ' || dpb_quote(w.name) || ' END AS '
      ELSE dpb_quote(w.name) || ' AS ' END || dpb_quote(w.name), ', ' ORDER BY w.position) AS select_list
  FROM dpb_product, dpb_wanted w
  LEFT JOIN dpb_object_column s ON (s.schema_name, s.table_name, s.name) = (lower(w.source), w.table_name, w.name)
  GROUP BY ALL
), script AS (
  SELECT port, table_name, CASE WHEN is_copied THEN [
    'CREATE SCHEMA IF NOT EXISTS ' || dpb_quote(reads),
    'CREATE OR REPLACE TABLE ' || dpb_target(reads, table_name) || ' AS SELECT '
      || array_to_string([dpb_quote(name) FOR name IN shown], ', ') || ' FROM ' || dpb_target(source, table_name),
    dpb_put_stamp('TABLE ' || dpb_target(reads, table_name), stamp, json_object('format', 1))
  ] ELSE [] END || [
    'CREATE SCHEMA IF NOT EXISTS ' || dpb_quote(port),
    'CREATE OR REPLACE VIEW ' || dpb_target(port, table_name) || ' AS SELECT ' || select_list
      || ' FROM ' || dpb_target(reads, table_name),
    dpb_put_stamp('VIEW ' || dpb_target(port, table_name), stamp,
      json_object('format', 1, 'source', reads, 'columns', shown, 'pii', pii))
  ] AS statements
  FROM wanted
)
SELECT 'execute' AS kind, array_to_string(statements, '; ') AS text FROM script ORDER BY port, table_name
