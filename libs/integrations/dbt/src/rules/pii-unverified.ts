import { listed, quoted, type Rule } from '#core';
import { columnName } from '#lineage';
import { piiOf } from '../lineage/pii.js';
import { unmarkedOutputs } from './unmarked-outputs.js';

export const piiUnverified: Rule = {
  id: 'pii-unverified',
  severity: 'warning',
  scope: 'both',
  failsWhen:
    'A product can see PII, and an output column without a `pii` key is made by something that cannot be read.',
  why: 'The column may hold PII, and every reader of the port would see it unmasked.',
  fix: 'State `pii: true` or `pii: false` on the columns, or write the model without what the message names.',
  *checkProduct(context) {
    const { unverified, flows, visible } = piiOf(context.repo, context.product.folder);
    if (visible === undefined || unverified.length === 0) return;
    const leaking = new Set(flows.flatMap(({ path }) => path.slice(-1).map(columnName)));
    const causes = new Map(unverified.map((one) => [columnName(one.column), one]));
    for (const { node, analysis, table, columns } of unmarkedOutputs(context)) {
      const open = columns.filter(({ id }) => causes.has(id) && !leaking.has(id));
      const first = open[0] && causes.get(open[0].id);
      if (!first) continue;
      const names = listed(open.map(({ column }) => quoted(column.name)));
      yield {
        at: { file: node.file, line: analysis.unknown?.line ?? open[0]?.at.line ?? 1, column: 1 },
        cause: `${names} of ${table.port}.${table.name} may hold PII such as ${columnName(visible)}: the model ${quoted(first.through)} is unknown because ${first.reason}`,
        fix: `stating \`pii: true\` or \`pii: false\` on each in ${table.file} settles it`,
      };
    }
  },
};
