import { listed, quoted, type Rule, repeats, unique } from '#core';
import { analysedIn, tableOf } from '../lineage/relations.js';
import { withDefaultVars } from '../lineage/shapes.js';
import { stored } from '../lineage/tables.js';

export const sqlContractColumns: Rule = {
  id: 'sql-contract-columns',
  severity: 'error',
  scope: 'both',
  lowerable: true,
  failsWhen:
    "A table's model gives other columns than its contract. A var that the project does not set counts with its default.",
  why: 'dbt enforces the contract, so the model would fail in the warehouse.',
  fix: 'Change the model or the table file, so that both have the same columns.',
  *checkProduct({ repo, product }) {
    for (const { node, analysis } of analysedIn(repo, product.folder)) {
      const table = tableOf(product, node);
      const isNamedTwice = product.tables.some((other) => other !== table && other.name === table?.name);
      if (!table?.complete || isNamedTwice || analysis.unknown) continue;
      const wanted = table.columns.map(({ name }) => stored(repo, name));
      const whole = withDefaultVars(analysis.shapes).filter(({ open, isDescribed }) => !open && !isDescribed);
      const lacking = wanted.filter((name) => whole.some(({ columns }) => !columns.includes(name)));
      const surplus = unique(whole.flatMap(({ columns }) => columns.filter((name) => !wanted.includes(name))));
      const doubled = unique(whole.flatMap(({ columns }) => repeats(columns, String).map(({ again }) => again)));
      const faults = Object.entries({ lacks: lacking, adds: surplus, repeats: doubled })
        .filter(([, names]) => names.length > 0)
        .map(([verb, names]) => `${verb} ${listed(names.map(quoted))}`);
      if (faults.length === 0) continue;
      const line = analysis.columns.find(({ name }) => name === surplus[0])?.line ?? 1;
      const when = analysis.shapes.length > 1 ? ' on some branch' : '';
      yield {
        at: { file: node.file, line, column: 1 },
        cause: `model ${quoted(node.name)} differs from its contract${when}: it ${faults.join(', and ')}`,
        fix: `give it the columns of ${table.file}, or change that file`,
        allowsGenerate: true,
      };
    }
  },
};
