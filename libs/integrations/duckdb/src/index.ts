import type { Integration, Warehouse } from '#core';
import { duckdbScripts } from '../../frozen-scripts/src/index.js';
import { dbtProfile } from './dbt-profile.js';
import { dialect } from './dialect.js';
import { types } from './types.js';

const warehouse: Warehouse = {
  ...duckdbScripts,
  name: 'duckdb',
  runtimeAdapter: 'duckdb',
  singleProcess: true,
  hasRoles: false,
  dialect,
  refusals: () => [],
  types,
  roles: () => '-- DuckDB has no roles, so there is nothing to set up.',
  dbtProfile,
};

export const duckdb: Integration = { warehouses: [warehouse] };
