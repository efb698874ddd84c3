/** The environment under which scripts and tests run Nx, dbt, Airflow and Dagster. */
export const TELEMETRY_OFF: Readonly<Record<string, string>> = {
  DO_NOT_TRACK: '1',
  NX_NO_CLOUD: 'true',
  DBT_SEND_ANONYMOUS_USAGE_STATS: 'false',
  DAGSTER_DISABLE_TELEMETRY: '1',
  SCARF_ANALYTICS: 'false',
};
