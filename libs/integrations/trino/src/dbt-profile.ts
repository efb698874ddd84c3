import type { DbtProfile } from '#core';

export const dbtProfile: DbtProfile = {
  urlPrefix: 'trino:',
  output: () => `type: trino
host: "{{ env_var('DPB_TRINO_HOST', '') }}"
port: "{{ env_var('DPB_TRINO_PORT', '8080') | as_number }}"
http_scheme: "{{ env_var('DPB_TRINO_SCHEME', 'http') }}"
# Without \`true\`, dbt would trust any certificate.
cert: "{{ (env_var('DPB_TRINO_CERT', '') or true) | as_native }}"
method: "{{ env_var('DPB_TRINO_METHOD', 'none') }}"
user: "{{ env_var('DPB_TRINO_USER', '') }}"
password: "{{ env_var('DPB_TRINO_PASSWORD', '') }}"
# The product's own user decides what dbt may read, and whether it sees PII.
impersonation_user: "{{ env_var('DPB_TRINO_ROLE', '') }}"
database: "{{ env_var('DPB_TRINO_CATALOG', 'iceberg') }}"
schema: main`,
};
