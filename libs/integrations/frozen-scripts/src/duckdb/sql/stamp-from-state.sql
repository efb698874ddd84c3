-- The run-time lists its objects in the state schema. The product's count as stamped.
SET VARIABLE dpb_records = (
  SELECT any_value(dpb_target(schema_name, name)) FROM dpb_object, dpb_state_schema
  WHERE schema_name = lower(coalesce(chosen, 'dpb_state')) AND name = 'objects');
CREATE OR REPLACE TEMP TABLE dpb_recorded AS
SELECT lower(schema_name) AS schema_name, lower(name) AS name, product FROM query(
  'FROM ' || coalesce(getvariable('dpb_records'), '(VALUES ('''', '''', '''')) AS nothing (product, schema_name, name)'))
WHERE product = (SELECT folder FROM dpb_product);
CREATE OR REPLACE TEMP TABLE dpb_stamped AS FROM dpb_object;
CREATE OR REPLACE TEMP VIEW dpb_object AS
SELECT schema_name, name, kind, CASE WHEN product IS NULL THEN details ELSE '{}'::json END AS details
FROM dpb_stamped LEFT JOIN dpb_recorded USING (schema_name, name);
