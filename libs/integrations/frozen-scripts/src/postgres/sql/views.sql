-- views: writes the views of the ports, and the copies that they read.

CREATE OR REPLACE FUNCTION pg_temp.dpb_columns(relation oid) RETURNS TABLE (number smallint, name text, type text)
LANGUAGE sql STABLE AS $$
  SELECT attnum, attname::text, format_type(atttypid, atttypmod)
    || CASE WHEN attcollation <> typcollation THEN ' COLLATE ' || attcollation::regcollation ELSE '' END
  FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
  WHERE attrelid = relation AND attnum > 0 AND NOT attisdropped
$$;

-- A type of the contract as the catalog spells it. It is looked up on the login's own search path.
CREATE OR REPLACE FUNCTION pg_temp.dpb_spelling(declared text) RETURNS text LANGUAGE plpgsql AS $$
DECLARE
  spelling text;
BEGIN
  SET LOCAL search_path TO DEFAULT;
  EXECUTE 'CREATE TEMP TABLE dpb_probe (probe ' || declared || ')';
  SET LOCAL search_path = pg_catalog, pg_temp;
  SELECT type INTO spelling FROM pg_temp.dpb_columns(to_regclass('dpb_probe'));
  DROP TABLE dpb_probe;
  RETURN spelling;
END $$;

-- A query without rows, because casting NULL to a domain that forbids it is an error.
CREATE OR REPLACE FUNCTION pg_temp.dpb_null(type text) RETURNS text LANGUAGE sql IMMUTABLE AS $$
  SELECT '(SELECT NULL::' || type || ' WHERE false)'
$$;

-- Two copies at once would double the rows. A run that was killed may hold this until its statement ends.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_take_turn() LANGUAGE sql SET lock_timeout = '10min' AS $$
  SELECT pg_advisory_xact_lock(hashtextextended('datapatchbay ' || folder, 0)) FROM dpb_product
$$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_refuse_what_is_not_ours() LANGUAGE plpgsql AS $$
DECLARE
  taken record;
BEGIN
  FOR taken IN
    SELECT name, split_part(obj_description(n.oid, 'pg_namespace'), E'\n', 1) AS stamp
    FROM dpb_declared_schema JOIN pg_namespace n ON nspname = name WHERE n.oid NOT IN (SELECT oid FROM dpb_schema)
  LOOP
    RAISE 'the schema % belongs to another product (%)', taken.name, taken.stamp
      USING HINT = 'run that product first; if it was deleted, run the SQL of dpb retire';
  END LOOP;
  SELECT string_agg(o.target, ', ' ORDER BY o.target) AS targets, string_agg(
    format('COMMENT ON %s %s IS %L', CASE o.kind WHEN 'v' THEN 'VIEW' ELSE 'TABLE' END, o.target, p.stamp), '; '
  ) FILTER (WHERE (o.holds, o.kind) IN (('port', 'v'), ('copies', 'r'))) AS handover
  INTO taken FROM dpb_object o JOIN dpb_table t USING (name), dpb_product p
  WHERE o.stamp IS NULL AND (o.schema_name = t.port OR o.schema_name = p.published_schema AND p.mode = 'audited');
  IF taken.targets IS NOT NULL THEN
    RAISE '% is in the way: datapatchbay did not make it, or % does not own it', taken.targets, current_user
      USING HINT = concat('rename or drop it', ', or hand it over with: ' || taken.handover);
  END IF;
END $$;

-- A schema that someone made beforehand is stamped as adopted, and never dropped.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_put_schema(schema_name text) LANGUAGE plpgsql AS $$
DECLARE
  target text := format('SCHEMA %I', schema_name);
  details jsonb := (SELECT jsonb_build_object('holds', holds) FROM dpb_declared_schema WHERE name = schema_name);
  existing record;
BEGIN
  SELECT stamp, comment INTO existing FROM dpb_schema WHERE name = schema_name;
  IF NOT FOUND THEN
    EXECUTE 'CREATE ' || target;
    CALL pg_temp.dpb_put_stamp(target, details);
  ELSIF existing.stamp IS NULL THEN
    CALL pg_temp.dpb_put_stamp(target, details || '{"adopted": true}', existing.comment);
  END IF;
END $$;

-- DELETE and INSERT, because TRUNCATE or a new table shows a REPEATABLE READ reader no rows.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_copy(table_name text, wanted text[]) LANGUAGE plpgsql AS $$
DECLARE
  product record;
  built oid;
  copy text;
  change record;
  select_list text;
BEGIN
  SELECT * INTO product FROM dpb_product;
  built := pg_temp.dpb_relation(product.private_schema, table_name);
  copy := format('%I.%I', product.published_schema, table_name);
  CALL pg_temp.dpb_put_schema(product.published_schema);
  IF to_regclass(copy) IS NULL THEN
    EXECUTE format('CREATE TABLE %s ()', copy);
    CALL pg_temp.dpb_put_stamp('TABLE ' || copy, '{}');
  END IF;
  IF NOT EXISTS (SELECT FROM pg_temp.dpb_columns(built) WHERE name = ANY (wanted)) THEN
    RAISE '% has none of the columns of its contract', built::regclass;
  END IF;
  -- First, since a column whose domain forbids NULL cannot be added to old rows.
  EXECUTE format('DELETE FROM %s', copy);
  FOR change IN
    SELECT name, b.type, c.type AS old_type
    FROM pg_temp.dpb_columns(built) b LEFT JOIN pg_temp.dpb_columns(to_regclass(copy)) c USING (name)
    WHERE name = ANY (wanted) AND b.type IS DISTINCT FROM c.type ORDER BY array_position(wanted, name)
  LOOP
    IF change.old_type IS NOT NULL THEN EXECUTE format('ALTER TABLE %s DROP COLUMN %I', copy, change.name); END IF;
    EXECUTE format('ALTER TABLE %s ADD COLUMN %I %s', copy, change.name, change.type);
  END LOOP;
  SELECT string_agg(coalesce(quote_ident(b.name), pg_temp.dpb_null(c.type)), ', ' ORDER BY c.number) INTO select_list
  FROM pg_temp.dpb_columns(to_regclass(copy)) c
  LEFT JOIN pg_temp.dpb_columns(built) b ON b.name = c.name AND b.name = ANY (wanted);
  EXECUTE format('INSERT INTO %s SELECT %s FROM %s', copy, select_list, built::regclass);
END $$;

-- Columns keep their place and new ones go last, so that the view can be replaced under those that depend on it.
-- A column that is not wanted, or that the source lacks, is NULL.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_put_view(
  port_name text, view_name text, source_schema text, wanted text[], pii text[], withdrawn boolean DEFAULT false
) LANGUAGE plpgsql AS $$
DECLARE
  view_target text := format('%I.%I', port_name, view_name);
  existing oid := pg_temp.dpb_relation(port_name, view_name);
  old_stamp jsonb := (
    SELECT pg_temp.dpb_stamp(obj_description(oid, 'pg_class'), relowner) FROM pg_class WHERE oid = existing);
  source oid := pg_temp.dpb_relation(source_schema, view_name);
  unmasked_for text[] := ARRAY(SELECT DISTINCT unnest(pii_readers) FROM dpb_port WHERE name = port_name ORDER BY 1);
  -- USAGE, since MEMBER would unmask for NOINHERIT members. Through pg_roles, since a role may not exist.
  mask text := 'CASE WHEN EXISTS (SELECT FROM pg_roles r WHERE r.rolname = ANY (%L::name[]) '
    'AND pg_has_role(current_user, r.oid, ''USAGE'')) THEN %I ELSE %s END AS %2$I';
  select_list text;
  details jsonb;
  grows boolean;
BEGIN
  WITH listed AS (
    SELECT name, v.number, w.place, coalesce(name = ANY (wanted) AND s.type = coalesce(v.type, s.type), false) AS shown,
      coalesce(v.type, s.type, pg_temp.dpb_spelling(d.type)) AS type
    FROM pg_temp.dpb_columns(existing) v
    FULL JOIN unnest(wanted) WITH ORDINALITY w (name, place) USING (name)
    LEFT JOIN pg_temp.dpb_columns(source) s USING (name)
    LEFT JOIN (SELECT name, type FROM dpb_column WHERE table_name = view_name) d USING (name)
  )
  SELECT
    string_agg(CASE
      WHEN NOT shown THEN format('%s AS %I', pg_temp.dpb_null(type), name)
      WHEN name = ANY (pii) THEN format(mask, unmasked_for, name, pg_temp.dpb_null(type))
      ELSE quote_ident(name) END, ', ' ORDER BY number, place),
    jsonb_build_object(
      'source', source_schema,
      'columns', coalesce(jsonb_agg(name ORDER BY number, place) FILTER (WHERE shown), '[]'),
      'pii', coalesce(jsonb_agg(name ORDER BY number, place) FILTER (WHERE name = ANY (pii)), '[]'),
      'pii_readers', CASE WHEN bool_or(name = ANY (pii)) THEN unmasked_for ELSE '{}' END,
      'fingerprint', pg_temp.dpb_fingerprint(existing, source)),
    bool_or(number IS NULL)
  INTO select_list, details, grows FROM listed;

  -- Replacing a view waits for every query on it, so it is done only on a change.
  IF grows OR EXISTS (SELECT FROM jsonb_each(details) WHERE value IS DISTINCT FROM old_stamp->key) THEN
    EXECUTE format('CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s', view_target, select_list, source::regclass);
    details := details || jsonb_build_object('fingerprint', pg_temp.dpb_fingerprint(to_regclass(view_target), source));
  END IF;
  IF withdrawn THEN details := details || '{"withdrawn": true}'; END IF;
  IF details IS DISTINCT FROM old_stamp - 'format' THEN
    CALL pg_temp.dpb_put_stamp('VIEW ' || view_target, details);
  END IF;
END $$;
