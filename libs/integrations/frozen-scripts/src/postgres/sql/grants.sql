-- grants: makes the rights on the product's schemas those that its port files list.

-- The product's role keeps all it has in its private schema, as do owners and the platform's login everywhere.
CREATE TEMP VIEW dpb_held AS
WITH guarded AS (
  SELECT * FROM dpb_object WHERE holds <> 'port' OR oid IN (SELECT oid FROM dpb_view)
), acl (target, column_name, holds, owner, acl) AS (
  SELECT format('SCHEMA %I', name), NULL::name, holds, owner, acl FROM dpb_schema
  UNION ALL
  SELECT CASE kind WHEN 'S' THEN 'SEQUENCE ' ELSE 'TABLE ' END || target, NULL, holds, owner, acl FROM guarded
  UNION ALL
  SELECT 'TABLE ' || target, attname, holds, owner, attacl
  FROM guarded JOIN pg_attribute ON attrelid = guarded.oid AND NOT attisdropped
)
SELECT target, column_name, privilege_type AS privilege, r.rolname::text AS role, is_grantable
FROM acl CROSS JOIN aclexplode(acl.acl) a LEFT JOIN pg_roles r ON r.oid = a.grantee
WHERE a.grantee <> owner AND r.rolname IS DISTINCT FROM current_user
  AND (holds = 'private' AND r.rolname = (SELECT role FROM dpb_product)) IS NOT TRUE;

CREATE TEMP VIEW dpb_reader AS
SELECT DISTINCT name AS port, role, role = ANY (pii_readers) AS sees_pii
FROM dpb_port, unnest(readers || pii_readers) AS role;

-- A view that left the files keeps its readers until the next publish, but gains none.
CREATE TEMP VIEW dpb_allowed (target, privilege, role, is_offered, is_safe) AS
SELECT format('SCHEMA %I', s.name), 'USAGE', r.role, true, true
FROM dpb_schema s JOIN dpb_reader r ON r.port = s.name
UNION ALL
SELECT 'TABLE ' || v.target, 'SELECT', r.role, v.is_declared AND v.stamp IS NOT NULL, v.is_masked OR r.sees_pii
FROM dpb_view v JOIN dpb_reader r USING (port) WHERE NOT v.is_withdrawn
UNION ALL
SELECT format('SCHEMA %I', name), 'USAGE', role, true, true
FROM dpb_schema, dpb_product WHERE holds = 'copies' AND is_declared
UNION ALL
SELECT 'TABLE ' || target, 'SELECT', role, true, true
FROM dpb_object, dpb_product p WHERE schema_name = p.published_schema AND dpb_object.stamp IS NOT NULL;

-- With masks_settled, a view whose mask is out of date is taken from those who must not see PII.
CREATE OR REPLACE FUNCTION pg_temp.dpb_revocations(masks_settled boolean) RETURNS SETOF text LANGUAGE sql STABLE AS $$
  WITH allowed AS MATERIALIZED (SELECT * FROM dpb_allowed WHERE is_safe OR NOT masks_settled)
  SELECT format('REVOKE %s%s ON %s FROM %s CASCADE',
    CASE WHEN a.role IS NOT NULL THEN 'GRANT OPTION FOR ' END,
    string_agg(DISTINCT h.privilege || coalesce(' (' || quote_ident(h.column_name) || ')', ''), ', '),
    h.target, coalesce(quote_ident(h.role), 'PUBLIC'))
  FROM dpb_held h
  LEFT JOIN allowed a ON (a.target, a.privilege, a.role) = (h.target, h.privilege, h.role) AND h.column_name IS NULL
  WHERE a.role IS NULL OR h.is_grantable
  GROUP BY h.target, h.role, a.role ORDER BY h.target, h.role
$$;

-- One that fails must not undo the others.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_attempt(statements text[]) LANGUAGE plpgsql AS $$
DECLARE
  statement text;
BEGIN
  FOREACH statement IN ARRAY statements LOOP
    BEGIN
      EXECUTE statement;
    EXCEPTION WHEN OTHERS THEN
      INSERT INTO dpb_finding VALUES ('error', format('%s failed: %s', statement, SQLERRM));
    END;
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_revoke(masks_settled boolean) LANGUAGE plpgsql AS $$
DECLARE
  statements text[] := ARRAY(SELECT pg_temp.dpb_revocations(masks_settled));
BEGIN
  IF statements = '{}' THEN RETURN; END IF;
  CALL pg_temp.dpb_attempt(statements);
  -- Postgres only warns when it cannot revoke what another role has granted.
  INSERT INTO dpb_finding
  SELECT 'error', format('a right that no port lists is still held; as whoever granted it, run: %s', statement)
  FROM pg_temp.dpb_revocations(masks_settled) AS statement;
END $$;

CREATE TEMP VIEW dpb_missing_grant AS
SELECT format('GRANT %s ON %s TO %I', privilege, target, role) AS statement
FROM (
  SELECT a.target, a.privilege, a.role FROM dpb_allowed a JOIN pg_roles r ON r.rolname = a.role
  WHERE is_offered AND is_safe AND a.role <> current_user
  EXCEPT SELECT target, privilege, role FROM dpb_held WHERE column_name IS NULL
  EXCEPT SELECT format('SCHEMA %I', name), 'USAGE', pg_get_userbyid(owner)::text FROM dpb_schema
  EXCEPT SELECT 'TABLE ' || target, 'SELECT', pg_get_userbyid(owner)::text FROM dpb_object
) missing;

-- It revokes first, since default privileges put grants on whatever this transaction has created.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_grant() LANGUAGE plpgsql AS $$
DECLARE
  statements text[];
BEGIN
  CALL pg_temp.dpb_revoke(masks_settled => true);
  statements := ARRAY(SELECT statement FROM dpb_missing_grant ORDER BY 1);
  IF statements <> '{}' THEN
    CALL pg_temp.dpb_attempt(statements);
    INSERT INTO dpb_finding
    SELECT 'error', format('a right that a port lists is missing; as the owner, run: %s', statement)
    FROM dpb_missing_grant;
  END IF;
  INSERT INTO dpb_finding
  SELECT 'warning', format('%s is closed to all but its PII readers until its mask is applied', target)
  FROM dpb_view WHERE NOT is_masked AND NOT is_withdrawn
  UNION ALL
  SELECT 'warning', format('the role %I, a reader of %s, does not exist; create it, or take it off', role, port)
  FROM dpb_reader WHERE role NOT IN (SELECT rolname FROM pg_roles);
END $$;
