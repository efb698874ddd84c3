import { quoted, type Rule, readsOf } from '#core';
import { tablesReadBy } from '../lineage/port-tables.js';
import { usesOf } from '../lineage/uses.js';
import { hasDbtTables } from '../models.js';

export const piiMaskedRead: Rule = {
  id: 'pii-masked-read',
  severity: 'warning',
  scope: 'both',
  failsWhen: 'A model uses a PII column of a port on which its product is no PII reader.',
  why: 'The model gets NULL for it in every row, so its result is wrong without an error.',
  fix: "Leave the column out, or have the port's owner list the product under `pii_readers`.",
  *checkProduct({ repo, product }) {
    if (!hasDbtTables(product)) return;
    const masking = new Map(
      readsOf(repo, product.folder).flatMap(({ from, port }) =>
        port?.listsReader && !port.seesPii ? [[from, port.file]] : [],
      ),
    );
    const tables = tablesReadBy(repo, product);
    const hasMasks = [...tables.values()].some(
      ({ port, table }) => masking.has(port) && table.columns.some(({ pii }) => pii),
    );
    for (const { port, table, column, model, file, line } of hasMasks ? usesOf(repo, product.folder) : []) {
      const isPii = tables.get(`${port}.${table}`)?.table.columns.some(({ name, pii }) => pii && name === column);
      if (model === null || !masking.has(port) || !isPii) continue;
      yield {
        at: { file, line, column: 1 },
        cause: `${quoted(model)} uses ${port}.${table}.${column}, which is PII that ${product.folder} may not see, so it gets NULL`,
        fix: `leave it out, or list the product under 'pii_readers' in ${masking.get(port)}`,
      };
    }
  },
};
