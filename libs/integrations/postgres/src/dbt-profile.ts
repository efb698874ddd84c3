import type { DbtProfile } from '#core';

export const dbtProfile: DbtProfile = {
  urlPrefix: 'postgres',
  output: () => `type: postgres
# The driver reads the other PG* variables by itself, such as PGSSLMODE and PGPASSFILE.
host: "{{ env_var('PGHOST', '') }}"
port: "{{ env_var('PGPORT', '5432') | as_number }}"
dbname: "{{ env_var('PGDATABASE', env_var('PGUSER', 'postgres')) }}"
user: "{{ env_var('PGUSER', '') }}"
password: "{{ env_var('PGPASSWORD', '') }}"
# The product's own role decides what dbt may read, and whether it sees PII.
role: "{{ env_var('DPB_QUOTED_ROLE', env_var('DPB_ROLE', '')) }}"
schema: public`,
};
