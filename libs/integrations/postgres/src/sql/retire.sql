INSERT INTO dpb_finding
SELECT 'warning', format('%s owns nothing here that is stamped for %s', current_user, folder)
FROM dpb_product WHERE NOT EXISTS (SELECT FROM dpb_schema);

CALL pg_temp.dpb_revoke(masks_settled => true);
CALL pg_temp.dpb_remove_views();
CALL pg_temp.dpb_remove_copies();
CALL pg_temp.dpb_remove_schemas();
SELECT kind, text FROM dpb_finding;
