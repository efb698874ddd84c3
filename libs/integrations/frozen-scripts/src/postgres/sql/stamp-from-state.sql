-- The run-time lists its objects in the state schema. This moves the product's into stamps, which the rest reads.
DO $$
DECLARE
  state text;
  entry record;
  details jsonb;
BEGIN
  SELECT nspname INTO state FROM dpb_state_schema, pg_namespace n
  WHERE (nspname = chosen OR chosen IS NULL AND nspname IN ('dpb_state', ('dpb_state_' || current_user)::name))
    AND pg_has_role(nspowner, 'USAGE') AND pg_temp.dpb_relation(nspname, 'objects') IS NOT NULL
  ORDER BY nspname DESC;
  IF state IS NULL THEN RETURN; END IF;
  FOR entry IN EXECUTE format(
    'DELETE FROM %I.objects WHERE product = (SELECT folder FROM dpb_product) RETURNING *', state
  ) LOOP
    -- A stamp leaves out what is false.
    SELECT coalesce(jsonb_object_agg(key, value), '{}') INTO details
    FROM jsonb_each(entry.details::jsonb) WHERE value NOT IN ('false', 'null');
    IF entry.kind = 'schema' AND EXISTS (
      SELECT FROM pg_namespace WHERE nspname = entry.schema_name AND pg_has_role(nspowner, 'USAGE')
    ) THEN
      EXECUTE format('CALL pg_temp.dpb_put_stamp(%L, %L, %L)', format('SCHEMA %I', entry.schema_name), details,
        obj_description(quote_ident(entry.schema_name)::regnamespace, 'pg_namespace'));
    ELSIF EXISTS (
      SELECT FROM pg_class WHERE oid = pg_temp.dpb_relation(entry.schema_name, entry.name)
        AND relkind = CASE entry.kind WHEN 'view' THEN 'v' ELSE 'r' END AND pg_has_role(relowner, 'USAGE')
    ) THEN
      CALL pg_temp.dpb_put_stamp(
        format('%s %I.%I', CASE entry.kind WHEN 'view' THEN 'VIEW' ELSE 'TABLE' END, entry.schema_name, entry.name),
        details);
    END IF;
  END LOOP;
END $$;
