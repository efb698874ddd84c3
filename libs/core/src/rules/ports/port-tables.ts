import type { Rule } from '../../model/plugin/rule.js';
import { counted, quoted } from '../../syntax/text/wording.js';

export const portTables: Rule = {
  id: 'port-tables',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A port of kind `table` does not have exactly one table file, or a product input has any.',
  why: "The kind is a promise to readers, and an input's tables are described by their producer alone.",
  fix: 'Add or remove table files, or use `kind: schema`.',
  *checkProduct({ product }) {
    for (const port of [...product.inputs, ...product.outputs]) {
      const count = port.tableFiles.length;
      if (port.form === 'product' && count > 0) {
        yield {
          at: port.at.child('from'),
          cause: `the product input ${quoted(port.name)} holds ${counted(count, 'table file')}, but its producer describes those tables`,
          fix: 'delete them here',
        };
      } else if (port.form !== 'product' && port.kind === 'table' && count !== 1) {
        yield {
          at: port.at.child('kind'),
          cause: `the port ${quoted(port.name)} is of kind 'table' but holds ${counted(count, 'table file')}`,
          fix: "keep exactly one, or use kind 'schema'",
        };
      }
    }
  },
};
