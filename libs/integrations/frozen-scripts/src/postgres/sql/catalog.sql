-- catalog: what the files declare, beside what the database holds. All of it is temporary.
SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
SET LOCAL search_path = pg_catalog, pg_temp;
SET LOCAL lock_timeout = '5s';
SET LOCAL jit = off;

CREATE TEMP TABLE dpb_product (
  folder text, stamp text, role text, private_schema text, published_schema text, mode text
) ON COMMIT DROP;
CREATE TEMP TABLE dpb_port (name text, readers text[], pii_readers text[]) ON COMMIT DROP;
CREATE TEMP TABLE dpb_column (
  port text, table_name text, position integer, name text, type text, is_pii boolean
) ON COMMIT DROP;
CREATE TEMP TABLE dpb_finding (kind text, text text) ON COMMIT DROP;

CREATE TEMP VIEW dpb_table AS
SELECT port, table_name AS name, array_agg(name ORDER BY position) AS columns,
  coalesce(array_agg(name ORDER BY name) FILTER (WHERE is_pii), '{}') AS pii
FROM dpb_column GROUP BY port, table_name;

-- Unlike to_regclass, this needs no right on the schema.
CREATE OR REPLACE FUNCTION pg_temp.dpb_relation(schema_name text, name text) RETURNS oid LANGUAGE sql STABLE AS $$
  SELECT c.oid FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE n.nspname = schema_name::name AND c.relname = name::name
$$;

-- A stamp is a comment: a line that names the product, a line of JSON, then any comment that was there before.
-- Gives that JSON, or NULL for what is not this product's. Anyone can write a comment, so the owner counts too.
CREATE OR REPLACE FUNCTION pg_temp.dpb_stamp(comment text, owner oid) RETURNS jsonb LANGUAGE plpgsql STABLE AS $$
BEGIN
  IF split_part(comment, E'\n', 1) = (SELECT stamp FROM dpb_product) AND pg_has_role(owner, 'USAGE') THEN
    RETURN split_part(comment, E'\n', 2)::jsonb;
  END IF;
  RETURN NULL;
EXCEPTION WHEN invalid_text_representation THEN
  RETURN '{}';
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_put_stamp(target text, details jsonb, earlier_comment text DEFAULT NULL)
LANGUAGE plpgsql AS $$
BEGIN
  EXECUTE format('COMMENT ON %s IS %L', target,
    concat_ws(E'\n', (SELECT stamp FROM dpb_product), details || '{"format": 1}', earlier_comment));
END $$;

-- Changes when a view is replaced, or when the name of its source passes to another table. It takes no lock.
CREATE OR REPLACE FUNCTION pg_temp.dpb_fingerprint(relation oid, source oid) RETURNS text LANGUAGE sql STABLE AS $$
  SELECT left(encode(sha256(convert_to(ev_action::text || source, 'UTF8')), 'hex'), 16)
  FROM pg_rewrite WHERE ev_class = relation AND rulename = '_RETURN'
$$;

CREATE TEMP VIEW dpb_declared_schema (name, holds) AS
SELECT private_schema, 'private' FROM dpb_product WHERE private_schema IS NOT NULL
UNION ALL SELECT published_schema, 'copies' FROM dpb_product WHERE published_schema IS NOT NULL
UNION ALL SELECT name, 'port' FROM dpb_port;

-- The schemas that the product declares or has stamped. One that bears the stamp of another product is not among them.
CREATE TEMP VIEW dpb_schema AS
SELECT n.oid, n.nspname::text AS name, n.nspowner AS owner, n.nspacl AS acl, comment, stamp,
  coalesce(d.holds, stamp->>'holds', 'port') AS holds, d.name IS NOT NULL AS is_declared
FROM pg_namespace n
LEFT JOIN dpb_declared_schema d ON d.name = n.nspname
LEFT JOIN pg_description c ON (c.classoid, c.objoid) = ('pg_namespace'::regclass::oid, n.oid),
LATERAL (SELECT c.description AS comment, pg_temp.dpb_stamp(c.description, n.nspowner) AS stamp) s
WHERE CASE
  WHEN split_part(comment, E'\n', 1) = (SELECT stamp FROM dpb_product) THEN d.name IS NOT NULL OR stamp IS NOT NULL
  ELSE d.name IS NOT NULL AND (comment LIKE 'Managed by datapatchbay for %') IS NOT TRUE END;

CREATE TEMP VIEW dpb_object AS
SELECT c.oid, s.name AS schema_name, c.relname::text AS name, format('%I.%I', s.name, c.relname) AS target, s.holds,
  c.relkind AS kind, c.relowner AS owner, c.relacl AS acl,
  pg_temp.dpb_stamp(obj_description(c.oid, 'pg_class'), c.relowner) AS stamp
FROM dpb_schema s JOIN pg_class c ON c.relnamespace = s.oid
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S');

-- What the ports offer: the stamped views, and whatever else has the name of a declared table.
-- A column stays masked until a publish has replaced its values, whatever the files say now.
CREATE TEMP VIEW dpb_view AS
SELECT o.oid, o.schema_name AS port, o.name, o.target, o.stamp, source, shown, v.pii,
  t.port IS NOT DISTINCT FROM o.schema_name AS is_declared,
  o.stamp->'withdrawn' IS NOT NULL AS is_withdrawn,
  v.pii = '{}' OR coalesce(
    o.stamp->'pii' @> to_jsonb(v.pii)
    AND o.stamp->'pii_readers' <@ to_jsonb(coalesce(p.pii_readers, '{}'))
    AND o.stamp->>'fingerprint' = pg_temp.dpb_fingerprint(o.oid, source), false) AS is_masked
FROM dpb_object o
LEFT JOIN dpb_port p ON p.name = o.schema_name
LEFT JOIN dpb_table t ON t.name = o.name,
LATERAL (SELECT
  pg_temp.dpb_relation(o.stamp->>'source', o.name) AS source,
  ARRAY(SELECT jsonb_array_elements_text(o.stamp->'columns')) AS shown,
  ARRAY(SELECT attname::text FROM pg_attribute
        WHERE attrelid = o.oid AND (attname = ANY (t.pii) OR o.stamp->'pii' @> to_jsonb(attname))) AS pii) v
WHERE o.holds = 'port' AND (o.stamp IS NOT NULL AND o.kind = 'v' OR t.port = o.schema_name);
