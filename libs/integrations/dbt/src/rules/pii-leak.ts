import { quoted, type Rule } from '#core';
import { columnName } from '#lineage';
import { piiOf } from '../lineage/pii.js';
import { unmarkedOutputs } from './unmarked-outputs.js';

export const piiLeak: Rule = {
  id: 'pii-leak',
  severity: 'error',
  scope: 'both',
  failsWhen: 'An output column is made from PII that its product can see, and has no `pii` key.',
  why: 'Every reader of the port would see it unmasked.',
  fix: 'Add `pii: true` to the column, or `pii: false` if what is left of the value identifies nobody.',
  *checkProduct(context) {
    const paths = piiOf(context.repo, context.product.folder).flows.map(({ path }) => path.map(columnName));
    const byColumn = new Map(paths.toReversed().map((path) => [path.at(-1), path]));
    for (const { table, columns } of paths.length > 0 ? unmarkedOutputs(context) : []) {
      for (const { id, column, at } of columns) {
        const path = byColumn.get(id);
        if (path === undefined) continue;
        yield {
          at,
          cause: `the column ${quoted(column.name)} of ${table.port}.${table.name} is made from PII: ${path.join(' -> ')}`,
          fix: `add \`pii: true\` to it in ${table.file}, or \`pii: false\` if it identifies nobody`,
          related: [{ at: column.at.child('name'), message: 'the column has no `pii` key' }],
        };
      }
    }
  },
};
