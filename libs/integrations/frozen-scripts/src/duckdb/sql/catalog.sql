-- catalog: what the files declare, beside what the database holds. All of it is temporary.
CREATE OR REPLACE TEMP TABLE dpb_product (
  folder text, stamp text, role text, private_schema text, published_schema text, mode text
);
CREATE OR REPLACE TEMP TABLE dpb_column (
  port text, table_name text, position integer, name text, type text, is_pii boolean
);

CREATE OR REPLACE TEMP MACRO dpb_quote(name) AS '"' || replace(name, '"', '""') || '"';
CREATE OR REPLACE TEMP MACRO dpb_target(schema_name, name) AS dpb_quote(schema_name) || '.' || dpb_quote(name);

-- A stamp is a comment: a line that names the product, then a line of JSON.
CREATE OR REPLACE TEMP MACRO dpb_put_stamp(target, stamp, details) AS
  'COMMENT ON ' || target || ' IS ''' || replace(stamp || chr(10) || details::text, '''', '''''') || '''';

-- DuckDB ignores the letter case of names, even in quotes.
CREATE OR REPLACE TEMP VIEW dpb_object AS
SELECT lower(schema_name) AS schema_name, lower(name) AS name, kind,
  CASE WHEN split_part(comment, chr(10), 1) = (SELECT stamp FROM dpb_product)
    THEN coalesce(try_cast(split_part(comment, chr(10), 2) AS json), '{}'::json) END AS details
FROM (
  SELECT database_name, schema_name, table_name AS name, 'TABLE' AS kind, comment FROM duckdb_tables()
  UNION ALL
  SELECT database_name, schema_name, view_name, 'VIEW', comment FROM duckdb_views() WHERE NOT internal
)
WHERE database_name = current_database();

CREATE OR REPLACE TEMP VIEW dpb_object_column AS
SELECT lower(schema_name) AS schema_name, lower(table_name) AS table_name, lower(column_name) AS name,
  column_index AS position, data_type AS type
FROM duckdb_columns() WHERE database_name = current_database() AND NOT internal;

-- The views to write, by column. With is_copied, the private table is copied first and the view reads the copy.
CREATE OR REPLACE TEMP TABLE dpb_wanted (
  port text, table_name text, position integer, name text, type text, is_pii boolean, source text, is_copied boolean
);
