import { type Integration, type Warehouse, withoutScripts } from '#core';
import { dbtProfile } from './dbt-profile.js';
import { dialect } from './dialect.js';
import { refusals } from './refusals.js';
import { retire } from './retire.js';
import { roles } from './roles.js';
import { nativeType, types } from './types.js';

const warehouse: Warehouse = {
  ...withoutScripts('trino'),
  name: 'trino',
  runtimeAdapter: 'trino',
  // The limit of Hive's metastore, which Trino applies to every Iceberg catalog on it.
  maxNameBytes: 128,
  singleProcess: false,
  dialect,
  refusals,
  retire,
  roles,
  migration: { hasTransactions: false },
  dbtProfile,
  types,
  nativeType,
};

export const trino: Integration = { warehouses: [warehouse] };
