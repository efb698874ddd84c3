SELECT statement || ';' AS statement FROM (
  FROM dpb_removal
  UNION
  SELECT 3, format('DELETE FROM {} WHERE product = ''{}''', getvariable('dpb_records'), replace(product, '''', ''''''))
  FROM dpb_recorded
) ORDER BY step, statement;
