import { type Publication, sqlLiteral, type Transaction, type WarehouseScripts } from '#core';
import { auditScript } from '../shared/audit.js';
import { declareProduct, declareRetired, insertRows } from '../shared/declarations.js';
import { freshnessScript } from '../shared/freshness.js';
import { columnComparison } from './columns.js';
import ACCESS from './sql/access.sql';
import CATALOG from './sql/catalog.sql';
import GRANTS from './sql/grants.sql';
import PUBLISH from './sql/publish.sql';
import REMOVAL from './sql/removal.sql';
import RETIRE from './sql/retire.sql';
import STAMP_FROM_STATE from './sql/stamp-from-state.sql';
import VIEWS from './sql/views.sql';

function roleArray(roles: readonly string[]): string {
  return `ARRAY[${roles.map(sqlLiteral).join(', ')}]::text[]`;
}

function declarations({ product, access }: Publication): string {
  const ports = product.outputs.map(({ name }) => {
    const { readers = [], piiReaders = [] } = access.get(name) ?? {};
    return [sqlLiteral(name), roleArray(readers), roleArray(piiReaders)];
  });
  return [...declareProduct(product), ...insertRows('dpb_port (name, readers, pii_readers)', ports)].join('\n');
}

/** Each transaction defines its routines anew, since a pooler may hand it another session. */
function transaction(
  publication: Publication,
  purpose: string,
  routines: readonly string[],
  calls: readonly string[],
): Transaction {
  const statements = [
    CATALOG,
    declarations(publication),
    ...routines,
    ...calls.map((call) => `CALL pg_temp.${call}`),
    'SELECT kind, text FROM dpb_finding',
  ];
  return { purpose, statements };
}

function goingOn(attempt: Transaction): Transaction {
  return { ...attempt, onFailure: 'error' };
}

export const postgresScripts: WarehouseScripts = {
  // Each part commits by itself: a mask that waits for a lock in vain must not undo a revocation.
  applyAccess: (publication) => [
    goingOn(transaction(publication, 'revoke access', [GRANTS], ['dpb_revoke(masks_settled => false)'])),
    goingOn(transaction(publication, 'apply the masks', [VIEWS, ACCESS], ['dpb_mask()'])),
    goingOn(transaction(publication, 'grant access', [GRANTS], ['dpb_grant()'])),
    transaction(
      publication,
      'prepare the build',
      [GRANTS, VIEWS, ACCESS],
      ['dpb_refuse_what_is_not_ours()', 'dpb_put_private_schema()', 'dpb_leave_direct_mode()', 'dpb_grant()'],
    ),
  ],

  audit: (product, table) => auditScript(product, table, columnComparison(product, table)),

  publish: (publication) => [
    transaction(publication, 'publish', [GRANTS, VIEWS, REMOVAL, PUBLISH], ['dpb_publish()']),
    ...freshnessScript(publication.product),
  ],

  restorePorts: (publication) => [
    transaction(publication, 'put the views back', [GRANTS, VIEWS, ACCESS], ['dpb_restore_views()', 'dpb_grant()']),
  ],

  retire: (folder, stateSchema) =>
    [
      "-- Removes the ports and grants of a deleted product, and leaves its private tables. Run it as the platform's login.",
      'BEGIN;\n',
      CATALOG,
      GRANTS,
      REMOVAL,
      `${declareRetired(folder, stateSchema)}\n`,
      STAMP_FROM_STATE,
      RETIRE.trimEnd(),
    ].join('\n'),
};
