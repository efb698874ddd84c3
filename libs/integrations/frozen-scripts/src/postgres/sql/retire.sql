INSERT INTO dpb_finding
SELECT 'warning', format('%s owns nothing here that is stamped for %s', current_user, folder)
FROM dpb_product WHERE NOT EXISTS (SELECT FROM dpb_schema);

CALL pg_temp.dpb_revoke(masks_settled => true);
CALL pg_temp.dpb_remove_views();
CALL pg_temp.dpb_remove_copies();
CALL pg_temp.dpb_remove_schemas();

-- What could be done is committed even so; only then does a grant that remains fail the script.
DO $$
DECLARE
  warning text;
BEGIN
  FOR warning IN SELECT text FROM dpb_finding WHERE kind = 'warning' LOOP
    RAISE WARNING '%', warning;
  END LOOP;
  PERFORM set_config('dpb.errors', coalesce(string_agg(text, E'\n'), ''), false) FROM dpb_finding WHERE kind = 'error';
END $$;
COMMIT;

DO $$ BEGIN IF current_setting('dpb.errors') <> '' THEN RAISE '%', current_setting('dpb.errors'); END IF; END $$;
