import type { Rule } from '../../model/plugin/rule.js';
import { quoted } from '../../syntax/text/wording.js';

export const folderName: Rule = {
  id: 'folder-name',
  severity: 'error',
  scope: 'product',
  failsWhen: "A product's folder is not its derived name.",
  why: 'Other products, Nx and the orchestrator know a product by its folder.',
  fix: 'Rename the folder, or change `name` or `kind`.',
  *checkProduct({ product: { names, folder, at } }) {
    if (names === undefined || names.derived === folder) return;
    yield {
      at: at.child('name'),
      cause: `its name and kind make this product ${quoted(names.derived)}, but its folder is ${quoted(folder)}`,
      fix: 'rename the folder, or change the name or kind',
    };
  },
};
