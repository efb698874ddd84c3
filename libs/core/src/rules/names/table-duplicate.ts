import type { Rule, Violation } from '../../model/plugin/rule.js';
import type { Table } from '../../model/table.js';
import { repeats } from '../../syntax/collections.js';
import { quoted } from '../../syntax/text/wording.js';

export function duplicatesAmong(tables: readonly Table[]): Violation[] {
  return repeats(tables, ({ name }) => name).map(({ first, again }) => ({
    at: again.at.child('name'),
    cause: `${first.file} and ${again.file} both declare the table ${quoted(again.name)}`,
    fix: 'rename one',
    related: [{ at: first.at.child('name'), message: 'the first declaration' }],
  }));
}

export const tableDuplicate: Rule = {
  id: 'table-duplicate',
  severity: 'error',
  scope: 'product',
  failsWhen: 'Two tables of a product share a name.',
  why: 'All tables of a product are built in one private schema.',
  fix: 'Rename one.',
  checkProduct: ({ product }) => duplicatesAmong(product.tables),
};
