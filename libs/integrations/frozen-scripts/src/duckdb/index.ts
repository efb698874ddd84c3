import { type NamedProduct, sqlIdentifier, type Transaction, type WarehouseScripts } from '#core';
import { auditScript } from '../shared/audit.js';
import { declareProduct, declareRetired } from '../shared/declarations.js';
import { freshnessScript } from '../shared/freshness.js';
import { columnComparison } from './columns.js';
import CATALOG from './sql/catalog.sql';
import GUARD from './sql/guard.sql';
import REMOVAL from './sql/removal.sql';
import RETIRE from './sql/retire.sql';
import STAMP_FROM_STATE from './sql/stamp-from-state.sql';
import WANT_CONTRACT from './sql/want-contract.sql';
import WANT_MASKS from './sql/want-masks.sql';
import WANT_RESTORED from './sql/want-restored.sql';
import WRITE_VIEWS from './sql/write-views.sql';

function transaction(product: NamedProduct, purpose: string, statements: readonly string[]): Transaction {
  return { purpose, statements: [CATALOG, declareProduct(product).join('\n'), ...statements] };
}

export const duckdbScripts: WarehouseScripts = {
  applyAccess: ({ product }) => [
    transaction(product, 'apply the masks', [
      GUARD,
      `CREATE SCHEMA IF NOT EXISTS ${sqlIdentifier(product.names.privateSchema)}`,
      WANT_MASKS,
      WRITE_VIEWS,
    ]),
  ],

  audit: (product, table) => auditScript(product, table, columnComparison(product, table)),

  publish: ({ product }) => [
    transaction(product, 'publish', [GUARD, WANT_CONTRACT, WRITE_VIEWS]),
    transaction(product, 'remove what is no longer declared', [
      REMOVAL,
      "SELECT 'execute', statement FROM dpb_removal ORDER BY step, statement",
    ]),
    ...freshnessScript(product),
  ],

  restorePorts: ({ product }) => [transaction(product, 'put the views back', [GUARD, WANT_RESTORED, WRITE_VIEWS])],

  retire: (folder, stateSchema) =>
    [
      '-- Lists the statements that remove the ports of a deleted product, and leave its private tables.',
      '-- DuckDB cannot execute what a query returns: run this, then run its result.\n',
      CATALOG,
      `${declareRetired(folder, stateSchema)}\n`,
      STAMP_FROM_STATE,
      REMOVAL,
      RETIRE.trimEnd(),
    ].join('\n'),
};
