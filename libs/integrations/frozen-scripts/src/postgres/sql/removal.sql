-- removal: drops what bears the product's stamp and has left its files. It never cascades.

CREATE OR REPLACE FUNCTION pg_temp.dpb_dependents(relation oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT string_agg(DISTINCT coalesce(r.ev_class::regclass::text, pg_describe_object(d.classid, d.objid, 0)), ', ')
  FROM pg_depend d LEFT JOIN pg_rewrite r ON (d.classid, d.objid) = ('pg_rewrite'::regclass::oid, r.oid)
  WHERE d.deptype = 'n' AND r.ev_class IS DISTINCT FROM relation AND (d.refclassid, d.refobjid) IN (
    ('pg_class'::regclass::oid, relation),
    ('pg_type'::regclass::oid, (SELECT reltype FROM pg_class WHERE oid = relation)))
$$;

-- Gives what prevents the drop, if anything. It looks before it tries, since even a drop that fails stalls readers.
CREATE OR REPLACE FUNCTION pg_temp.dpb_drop(kind text, relation oid) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  dependents text := pg_temp.dpb_dependents(relation);
BEGIN
  IF dependents IS NOT NULL THEN RETURN 'it is used by ' || dependents; END IF;
  EXECUTE format('DROP %s %s', kind, relation::regclass);
  RETURN NULL;
EXCEPTION WHEN dependent_objects_still_exist OR lock_not_available THEN
  RETURN SQLERRM;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_remove_views() LANGUAGE plpgsql AS $$
DECLARE
  v record;
  obstacle text;
BEGIN
  FOR v IN SELECT * FROM dpb_view WHERE NOT is_declared ORDER BY target LOOP
    obstacle := pg_temp.dpb_drop('VIEW', v.oid);
    CONTINUE WHEN obstacle IS NULL;
    INSERT INTO dpb_finding
    VALUES ('warning', format('%s is no longer declared, but stays without grants: %s', v.target, obstacle));
    IF v.stamp->>'source' IS NOT NULL AND v.name IN (SELECT name FROM dpb_table) THEN
      -- The table moved to another port. Its old view must not show new rows, nor hold up a change of columns.
      EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s WHERE false', v.target, (
        SELECT string_agg(format('NULL::%s AS %I', type, name), ', ' ORDER BY number)
        FROM pg_temp.dpb_columns(v.oid)));
      CALL pg_temp.dpb_put_stamp('VIEW ' || v.target, '{"withdrawn": true}');
    ELSIF NOT v.is_withdrawn THEN
      CALL pg_temp.dpb_put_stamp('VIEW ' || v.target, v.stamp || '{"withdrawn": true}');
    END IF;
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_remove_copies() LANGUAGE plpgsql AS $$
DECLARE
  copy record;
  obstacle text;
BEGIN
  FOR copy IN
    SELECT oid, target FROM dpb_object
    WHERE holds = 'copies' AND kind = 'r' AND stamp IS NOT NULL
      AND oid NOT IN (SELECT source FROM dpb_view WHERE source IS NOT NULL)
  LOOP
    obstacle := pg_temp.dpb_drop('TABLE', copy.oid);
    CONTINUE WHEN obstacle IS NULL;
    INSERT INTO dpb_finding VALUES ('warning', format('%s is no longer needed, but stays: %s', copy.target, obstacle));
  END LOOP;
END $$;

-- A schema that holds private tables, or things that others made, only loses its stamp. Call this after revoking.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_remove_schemas() LANGUAGE plpgsql AS $$
DECLARE
  s record;
BEGIN
  FOR s IN
    SELECT * FROM dpb_schema WHERE NOT is_declared
      AND name NOT IN (SELECT schema_name FROM dpb_object WHERE stamp IS NOT NULL)
      AND format('SCHEMA %I', name) NOT IN (SELECT target FROM dpb_held)
  LOOP
    IF s.holds = 'private' OR s.stamp->'adopted' IS NOT NULL OR EXISTS (
      SELECT FROM pg_depend WHERE (refclassid, refobjid, deptype) = ('pg_namespace'::regclass::oid, s.oid, 'n')
    ) THEN
      EXECUTE format('COMMENT ON SCHEMA %I IS %L',
        s.name, array_to_string((string_to_array(s.comment, E'\n'))[3:], E'\n'));
    ELSE
      EXECUTE format('DROP SCHEMA %I', s.name);
    END IF;
  END LOOP;
END $$;
