import { digest, fingerprinted, perRepo, type SqlDialect } from '#core';
import { QueryParser } from '#lineage';

interface ModelWarehouse {
  readonly name: string;
  readonly dialect: SqlDialect | undefined;
}

function asJson(_key: string, value: unknown): unknown {
  return value instanceof Set || value instanceof Map ? [...value] : value;
}

/** All that a model's SQL takes from the root file. Reading it here spares the models when another setting changes. */
export const warehouseOf = fingerprinted(
  'dbt-warehouse',
  ({ registry, root }): ModelWarehouse => {
    const name = root.warehouse.value;
    return { name, dialect: registry.warehouses.get(name)?.dialect };
  },
  (warehouse) => digest(JSON.stringify(warehouse, asJson)),
);

export const parserOf = perRepo('dbt-sql-parser', (repo): QueryParser | undefined => {
  const { dialect } = warehouseOf(repo);
  return dialect && new QueryParser(dialect);
});
