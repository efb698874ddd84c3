-- guard: stops before anything that is not the product's could be overwritten.
SELECT error('the schema ' || name || ' is named like the database file, which DuckDB finds ambiguous; rename the file')
FROM (SELECT port FROM dpb_column UNION SELECT unnest([private_schema, published_schema]) FROM dpb_product) s (name)
WHERE lower(name) = lower(current_database());

SELECT error(
  o.schema_name || '.' || o.name || ' is in the way: datapatchbay did not make it for this product; '
  || 'rename or drop it, or hand it over with: COMMENT ON ' || kind || ' ' || dpb_target(o.schema_name, o.name)
  || ' IS ''' || stamp || '''')
FROM dpb_object o JOIN dpb_column c ON c.table_name = o.name, dpb_product
WHERE details IS NULL AND (o.schema_name = port OR o.schema_name = lower(published_schema) AND mode = 'audited');
