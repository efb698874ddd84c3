import type { Rule } from '#core';
import { tablesReadBy } from '../lineage/port-tables.js';
import { usesOf } from '../lineage/uses.js';

export const deprecatedRead: Rule = {
  id: 'deprecated-read',
  severity: 'warning',
  scope: 'both',
  failsWhen: 'A product uses a table or column that its port has deprecated.',
  why: 'It may be removed from the date that is given.',
  fix: 'Move to the replacement. A product that reads with Python lists what it uses under `uses` in its input port.',
  *checkProduct({ repo, product }) {
    const tables = tablesReadBy(repo, product);
    const hasAny = [...tables.values()].some(({ table }) =>
      [table, ...table.columns].some(({ deprecated }) => deprecated),
    );
    const uses = hasAny ? usesOf(repo, product.folder) : [];
    const known = new Set(
      uses.filter(({ basis }) => basis !== 'assumed').map(({ port, table, column }) => `${port}.${table}.${column}`),
    );
    for (const { port, table, column, basis, file, line } of uses) {
      const contract = tables.get(`${port}.${table}`)?.table;
      const { deprecated, replacedBy } =
        (column === null ? contract : contract?.columns.find(({ name }) => name === column)) ?? {};
      const isAssumed = basis === 'assumed';
      if (deprecated === undefined || (isAssumed && known.has(`${port}.${table}.${column}`))) continue;
      const name = column === null ? `${port}.${table}` : `${port}.${table}.${column}`;
      const move = replacedBy === undefined ? 'stop using it' : `use ${replacedBy} instead`;
      yield {
        at: { file, line, column: 1 },
        cause: `${product.folder} ${isAssumed ? 'may use' : 'uses'} ${name}, which is deprecated and may be removed from ${deprecated}`,
        fix: isAssumed ? `${move}, and list the columns that the product reads under 'uses'` : move,
      };
    }
  },
};
