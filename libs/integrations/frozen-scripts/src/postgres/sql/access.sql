-- access: what comes before a build, and after a build that may have dropped views.

CREATE OR REPLACE PROCEDURE pg_temp.dpb_mask() LANGUAGE plpgsql AS $$
DECLARE
  v record;
BEGIN
  FOR v IN SELECT * FROM dpb_view WHERE source IS NOT NULL ORDER BY target LOOP
    BEGIN
      CALL pg_temp.dpb_put_view(v.port, v.name, v.stamp->>'source', v.shown, v.pii, v.is_withdrawn);
    EXCEPTION WHEN OTHERS THEN
      INSERT INTO dpb_finding VALUES (
        CASE WHEN v.port IN (SELECT name FROM dpb_port) AND NOT v.is_withdrawn THEN 'error' ELSE 'warning' END,
        format('could not apply the mask of %s: %s; end the queries that hold it, and run again', v.target, SQLERRM));
    END;
  END LOOP;
END $$;

-- What was built before the product's role existed, or under its former role, is handed over.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_put_private_schema() LANGUAGE plpgsql AS $$
DECLARE
  product record;
  old_owner oid;
  made record;
BEGIN
  SELECT p.*, r.oid AS role_id INTO product FROM dpb_product p LEFT JOIN pg_roles r ON r.rolname = p.role;
  IF product.role_id IS NULL THEN
    INSERT INTO dpb_finding VALUES ('warning', format(
      'the role %1$I of this product does not exist; run: CREATE ROLE %1$I; GRANT %1$I TO %2$I',
      product.role, current_user));
  ELSIF NOT pg_has_role(product.role_id, 'USAGE') THEN
    RAISE '% does not have the rights of the role %', current_user, product.role
      USING HINT = format('run: ALTER ROLE %1$I INHERIT; GRANT %2$I TO %1$I', current_user, product.role);
  END IF;
  IF NOT EXISTS (SELECT FROM dpb_schema WHERE name = product.private_schema) THEN
    CALL pg_temp.dpb_put_schema(product.private_schema);
  END IF;
  SELECT owner INTO old_owner FROM dpb_schema
  WHERE name = product.private_schema AND (stamp IS NOT NULL OR pg_get_userbyid(owner) = current_user);
  IF old_owner <> product.role_id THEN
    EXECUTE format('ALTER SCHEMA %I OWNER TO %I', product.private_schema, product.role);
    FOR made IN
      SELECT target FROM dpb_object WHERE schema_name = product.private_schema AND owner = old_owner
      ORDER BY kind = 'S'  -- The sequence of a column follows its table, and cannot go ahead of it.
    LOOP
      EXECUTE format('ALTER TABLE %s OWNER TO %I', made.target, product.role);
    END LOOP;
  END IF;
END $$;

-- After a switch from direct to audited, what readers see now is copied before a build can change it.
-- A private view is not: the platform's login would read other products' PII through it.
CREATE OR REPLACE PROCEDURE pg_temp.dpb_leave_direct_mode() LANGUAGE plpgsql AS $$
DECLARE
  v record;
  columns_shown text[];
BEGIN
  FOR v IN
    SELECT dpb_view.*, p.published_schema FROM dpb_view JOIN dpb_object o ON o.oid = source, dpb_product p
    WHERE p.mode = 'audited' AND o.schema_name = p.private_schema AND o.kind IN ('r', 'p', 'm') AND NOT is_withdrawn
  LOOP
    CALL pg_temp.dpb_take_turn();
    columns_shown := ARRAY(SELECT unnest(shown) FROM dpb_view WHERE name = v.name);
    CALL pg_temp.dpb_copy(v.name, columns_shown);
    CALL pg_temp.dpb_put_view(v.port, v.name, v.published_schema, v.shown, v.pii);
  END LOOP;
END $$;

CREATE OR REPLACE PROCEDURE pg_temp.dpb_restore_views() LANGUAGE plpgsql AS $$
DECLARE
  t record;
BEGIN
  CALL pg_temp.dpb_take_turn();
  CALL pg_temp.dpb_refuse_what_is_not_ours();
  FOR t IN
    SELECT * FROM dpb_table, dpb_product
    WHERE pg_temp.dpb_relation(port, name) IS NULL AND pg_temp.dpb_relation(private_schema, name) IS NOT NULL
  LOOP
    CALL pg_temp.dpb_put_schema(t.port);
    CALL pg_temp.dpb_put_view(t.port, t.name, t.private_schema, t.columns, t.pii);
  END LOOP;
END $$;
