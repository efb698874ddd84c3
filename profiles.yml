# A pipeline sets these variables from its connection. By hand, dbt builds in a sandbox; set them yourself.
jaffle_shop:
  target: "{{ env_var('DPB_WAREHOUSE', 'duckdb' if env_var('DPB_CONNECTION_WAREHOUSE', '').startswith('duckdb:') else 'trino' if env_var('DPB_CONNECTION_WAREHOUSE', '').startswith('trino:') else 'postgres') }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('DPB_DUCKDB_PATH', env_var('DPB_CONNECTION_WAREHOUSE', 'warehouse.duckdb') | replace('duckdb:', '')) }}"
      schema: main
    postgres:
      type: postgres
      # The driver reads the other PG* variables by itself, such as PGSSLMODE and PGPASSFILE.
      host: "{{ env_var('PGHOST', '') }}"
      port: "{{ env_var('PGPORT', '5432') | as_number }}"
      dbname: "{{ env_var('PGDATABASE', env_var('PGUSER', 'postgres')) }}"
      user: "{{ env_var('PGUSER', '') }}"
      password: "{{ env_var('PGPASSWORD', '') }}"
      # The product's own role decides what dbt may read, and whether it sees PII.
      role: "{{ env_var('DPB_QUOTED_ROLE', env_var('DPB_ROLE', '')) }}"
      schema: public
    trino:
      type: trino
      host: "{{ env_var('DPB_TRINO_HOST', '') }}"
      port: "{{ env_var('DPB_TRINO_PORT', '8080') | as_number }}"
      http_scheme: "{{ env_var('DPB_TRINO_SCHEME', 'http') }}"
      # Without `true`, dbt would trust any certificate.
      cert: "{{ (env_var('DPB_TRINO_CERT', '') or true) | as_native }}"
      method: "{{ env_var('DPB_TRINO_METHOD', 'none') }}"
      user: "{{ env_var('DPB_TRINO_USER', '') }}"
      password: "{{ env_var('DPB_TRINO_PASSWORD', '') }}"
      # The product's own user decides what dbt may read, and whether it sees PII.
      impersonation_user: "{{ env_var('DPB_TRINO_ROLE', '') }}"
      database: "{{ env_var('DPB_TRINO_CATALOG', 'iceberg') }}"
      schema: main
