# dbt connects to the same URL as the Python build code: DPB_CONNECTION_WAREHOUSE,
# which is duckdb:PATH or postgresql://USER:PASSWORD@HOST:PORT/DATABASE.
jaffle_shop:
  target: "{{ 'postgres' if env_var('DPB_CONNECTION_WAREHOUSE', '').startswith('postgres') else 'duckdb' }}"
  outputs:
    duckdb:
      type: duckdb
      path: "{{ env_var('DPB_CONNECTION_WAREHOUSE', 'duckdb:jaffle_shop.duckdb').removeprefix('duckdb:') }}"
      schema: "{{ env_var('DPB_SCHEMA', 'main') }}"
    postgres:
      type: postgres
      host: "{{ modules.re.search('@([^:/]+)', env_var('DPB_CONNECTION_WAREHOUSE'))[1] }}"
      port: "{{ (modules.re.search('@[^:/]+:?([0-9]*)', env_var('DPB_CONNECTION_WAREHOUSE'))[1] or 5432) | as_number }}"
      dbname: "{{ modules.re.search('@[^/]+/([^?]+)', env_var('DPB_CONNECTION_WAREHOUSE'))[1] }}"
      user: "{{ modules.re.search('//([^:@]+)', env_var('DPB_CONNECTION_WAREHOUSE'))[1] }}"
      # A URL spells the odd characters of a password as %XX, and Jinja has no filter that reads them back.
      password: >-
        {%- set parts = modules.re.search('//[^:@]+:?([^@]*)@', env_var('DPB_CONNECTION_WAREHOUSE'))[1].split('%') -%}
        {{ parts[0] }}{% for part in parts[1:] %}{{ '%c' % part[:2] | int(base=16) }}{{ part[2:] }}{% endfor %}
      # The product's own role decides what dbt may read, and whether it sees PII.
      role: "{{ env_var('DPB_ROLE', '') }}"
      schema: "{{ env_var('DPB_SCHEMA', 'public') }}"
