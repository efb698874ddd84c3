import { ROLE } from '../../sql/test/shop.js';

export const AWKWARD_ROLE = `O'Brien "BI" \\ %s $$ {,} é`;
export const PRODUCT_ROLES = [ROLE, 'dp_sa_shop2'];
export const READERS = ['analyst', 'care', 'stranger', 'agent', 'trainee', AWKWARD_ROLE, 'current_user'];

/** `agent` has the rights of `care`; `trainee` is a member that does not inherit them. */
export const MEMBERSHIPS = 'ALTER ROLE trainee NOINHERIT; GRANT care TO agent, trainee';

/** Run as the superuser between tests. */
export const RESET = `
  DO $$ DECLARE name text; BEGIN
    FOR name IN SELECT nspname FROM pg_namespace WHERE nspname ~ '^(sa_|dpb_state|bi$)' LOOP
      EXECUTE format('DROP SCHEMA %I CASCADE', name);
    END LOOP;
  END $$;
  ALTER DEFAULT PRIVILEGES FOR ROLE platform, ${ROLE} REVOKE ALL ON TABLES FROM PUBLIC, stranger;
  ALTER DEFAULT PRIVILEGES FOR ROLE platform REVOKE ALL ON SCHEMAS FROM PUBLIC, stranger;
  DROP PUBLICATION IF EXISTS everything;
  DROP ROLE IF EXISTS newcomer, dp_sa_late;
  CREATE SCHEMA bi; GRANT ALL ON SCHEMA bi TO PUBLIC`;
