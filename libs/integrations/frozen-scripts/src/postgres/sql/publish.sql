-- publish: brings every port up to date with what was built.

-- A view cannot lose a column or change its type in place. It is dropped, unless something depends on it.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_make_way(port_view oid, built oid, wanted text[]) LANGUAGE plpgsql AS $$
DECLARE
  dependents text := pg_temp.dpb_dependents(port_view);
  shown jsonb := (
    SELECT pg_temp.dpb_stamp(obj_description(oid, 'pg_class'), relowner)->'columns'
    FROM pg_class WHERE oid = port_view);
  to_show jsonb := (SELECT jsonb_agg(name) FROM pg_temp.dpb_columns(built) WHERE name = ANY (wanted));
  removed text;
  retyped text;
BEGIN
  SELECT
    string_agg(name, ', ' ORDER BY v.number) FILTER (WHERE name <> ALL (wanted)),
    string_agg(format('%s from %s to %s', name, v.type, b.type), ', ' ORDER BY v.number)
      FILTER (WHERE name = ANY (wanted) AND v.type <> b.type)
  INTO removed, retyped
  FROM pg_temp.dpb_columns(port_view) v LEFT JOIN pg_temp.dpb_columns(built) b USING (name);

  IF dependents IS NULL AND coalesce(removed, retyped) IS NOT NULL THEN
    EXECUTE format('DROP VIEW %s', port_view::regclass);
    RETURN;
  ELSIF retyped IS NOT NULL THEN
    RAISE 'cannot change % in %: it is used by %', retyped, port_view::regclass, dependents
      USING HINT = 'drop those and run again, or add a new column instead';
  ELSIF removed IS NOT NULL THEN
    INSERT INTO dpb_finding VALUES ('warning', format(
      '%s keeps %s as NULL, though no longer declared: it is used by %s', port_view::regclass, removed, dependents));
  END IF;
  -- Readers lock the view and then the copy, so altering the copy first could deadlock with them.
  -- This locks the view alone, where LOCK TABLE would lock all that it reads.
  IF NOT (shown @> to_show AND shown <@ to_show) THEN
    EXECUTE format('ALTER VIEW %s RESET (check_option)', port_view::regclass);
  END IF;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_drop_copied_columns(copy oid, wanted text[]) LANGUAGE plpgsql AS $$
DECLARE
  column_name text;
BEGIN
  FOR column_name IN SELECT name FROM pg_temp.dpb_columns(copy) WHERE name <> ALL (wanted) LOOP
    BEGIN
      EXECUTE format('ALTER TABLE %s DROP COLUMN %I', copy::regclass, column_name);
    EXCEPTION WHEN dependent_objects_still_exist THEN
      INSERT INTO dpb_finding VALUES ('warning', format(
        '%s keeps %s as NULL, though no longer declared: %s', copy::regclass, column_name, SQLERRM));
    END;
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_publish() LANGUAGE plpgsql AS $$
DECLARE
  t record;
  built oid;
  at_work_on text := 'the product';
BEGIN
  CALL pg_temp.dpb_take_turn();
  CALL pg_temp.dpb_refuse_what_is_not_ours();
  CALL pg_temp.dpb_remove_views();
  FOR t IN SELECT name FROM dpb_port ORDER BY name LOOP
    CALL pg_temp.dpb_put_schema(t.name);
  END LOOP;
  FOR t IN SELECT * FROM dpb_table, dpb_product ORDER BY port, name LOOP
    at_work_on := t.port || '.' || t.name;
    built := pg_temp.dpb_relation(t.private_schema, t.name);
    IF built IS NULL THEN RAISE 'the build did not write %.%', t.private_schema, t.name; END IF;
    IF t.mode = 'audited' AND (SELECT relkind FROM pg_class WHERE oid = built) NOT IN ('r', 'p', 'm') THEN
      RAISE '% was built as a view or foreign table, so its rows could change between audit and copy', built::regclass
        USING HINT = 'build it as a table, or set publish: direct';
    END IF;
    IF pg_temp.dpb_relation(t.port, t.name) IS NOT NULL THEN
      CALL pg_temp.dpb_make_way(pg_temp.dpb_relation(t.port, t.name), built, t.columns);
    END IF;
    IF t.mode = 'audited' THEN
      CALL pg_temp.dpb_copy(t.name, t.columns);
      CALL pg_temp.dpb_put_view(t.port, t.name, t.published_schema, t.columns, t.pii);
      CALL pg_temp.dpb_drop_copied_columns(pg_temp.dpb_relation(t.published_schema, t.name), t.columns);
    ELSE
      CALL pg_temp.dpb_put_view(t.port, t.name, t.private_schema, t.columns, t.pii);
    END IF;
  END LOOP;
  at_work_on := 'the product';
  CALL pg_temp.dpb_remove_copies();
  CALL pg_temp.dpb_grant();
  CALL pg_temp.dpb_remove_schemas();
EXCEPTION WHEN lock_not_available THEN
  RAISE 'another session holds a lock on %', at_work_on USING HINT = 'end it or wait for it, and run again';
END $$;
