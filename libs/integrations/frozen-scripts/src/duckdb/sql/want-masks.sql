-- Published views are written again where a column has become PII, or the product has switched to audited.
-- A column stays masked until a publish has replaced its values, whatever the files say now.
INSERT INTO dpb_wanted
SELECT v.schema_name, v.name, c.position, c.name, c.type,
  list_contains((v.details->'pii')::text[], c.name) OR coalesce(d.is_pii, false),
  v.details->>'source',
  mode = 'audited' AND s.kind = 'TABLE' AND s.schema_name = lower(private_schema) AS is_copied
FROM dpb_product, dpb_object v
JOIN dpb_object s ON (s.schema_name, s.name) = (lower(v.details->>'source'), v.name)
JOIN dpb_object_column c ON (c.schema_name, c.table_name) = (v.schema_name, v.name)
LEFT JOIN dpb_column d ON (d.table_name, d.name) = (v.name, c.name)
WHERE v.kind = 'VIEW'
QUALIFY bool_or(is_copied OR d.is_pii AND NOT list_contains((v.details->'pii')::text[], c.name))
  OVER (PARTITION BY v.schema_name, v.name);
