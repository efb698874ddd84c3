import { isProduct } from '../../graph/grants.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted, suggest } from '../../syntax/text/wording.js';

export const readerUnknown: Rule = {
  id: 'reader-unknown',
  severity: 'error',
  scope: 'repo',
  failsWhen: 'A `product:` reader is no product of the repo.',
  why: 'It stands for no role.',
  fix: "Correct the folder's name, or remove the item.",
  *checkProduct({ product, repo }) {
    for (const { kind, name, at } of product.outputs.flatMap(({ readers }) => readers)) {
      if (kind !== 'product' || isProduct(repo, name)) continue;
      const fix = suggest(name, repo.folders, "name a product's folder, or remove the item");
      yield { at: at.child('product'), cause: `the reader ${quoted(name)} is no product of this repo`, fix };
    }
  },
};
