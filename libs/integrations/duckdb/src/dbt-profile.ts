import type { DbtProfile } from '#core';

export const dbtProfile: DbtProfile = {
  urlPrefix: 'duckdb:',
  output: (urlVariable) => `type: duckdb
path: "{{ env_var('DPB_DUCKDB_PATH', env_var('${urlVariable}', 'warehouse.duckdb') | replace('duckdb:', '')) }}"
schema: main`,
};
