SELECT error(CASE
  WHEN kind IS NULL THEN 'the build did not write ' || private_schema || '.' || table_name
  ELSE private_schema || '.' || table_name || ' was built as a view, so its rows could change between audit and copy; '
    || 'build it as a table, or set publish: direct' END)
FROM dpb_product CROSS JOIN dpb_column
LEFT JOIN dpb_object o ON (o.schema_name, o.name) = (lower(private_schema), table_name)
WHERE kind IS NULL OR kind = 'VIEW' AND mode = 'audited';

INSERT INTO dpb_wanted SELECT c.*, private_schema, mode = 'audited' FROM dpb_column c, dpb_product;
