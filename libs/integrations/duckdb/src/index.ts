import type { Integration, Warehouse } from '#core';
import { duckdbScripts } from '../../frozen-scripts/src/index.js';
import { types } from './types.js';

const warehouse: Warehouse = {
  ...duckdbScripts,
  name: 'duckdb',
  singleProcess: true,
  refusals: () => [],
  types,
};

export const duckdb: Integration = { warehouses: [warehouse] };
