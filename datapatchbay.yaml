# The jaffle shop example. Whatever is not set here is the default: Airflow, Postgres, Python, write-audit-publish.
schema_version: 1
dbt:
  profiles_dir: .
  # Committed, so that the example validates without Python. `npm run example:manifest` refreshes it.
  manifest: dbt/manifest.json
