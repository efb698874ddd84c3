import { enforcesSnakeCase, isAmong } from '../../model/naming.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted, suggest } from '../../syntax/text/wording.js';
import { tablesWithNeeds } from './needs.js';

export const needsUnknown: Rule = {
  id: 'needs-unknown',
  severity: 'error',
  scope: 'product',
  failsWhen: 'An item of `needs` is not a table of the product.',
  why: "`needs` orders a product's own builds; other products' data comes through input ports.",
  fix: 'Correct the name, or remove the item.',
  *checkProduct(context) {
    const { product, root } = context;
    // A table file that cannot be read may well be the one that is needed.
    if (!product.tablesKnown) return;
    const names = new Set(product.tables.map(({ name }) => name));
    for (const { name, at } of tablesWithNeeds(context).flatMap(({ build }) => build.needs)) {
      if (isAmong(name, names, enforcesSnakeCase(root))) continue;
      const fix = suggest(name, names, "remove it; another product's tables are read through an input port");
      yield { at, cause: `${quoted(name)} is not a table of ${product.folder}`, fix };
    }
  },
};
