import { resolvedInputs } from '../../graph/reads.js';
import type { Rule } from '../../model/plugin/rule.js';
import { startOf } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

export const readerNotListed: Rule = {
  id: 'reader-not-listed',
  severity: 'error',
  scope: 'both',
  failsWhen: 'The port that a product reads does not list it as a reader.',
  why: 'Only listed readers are granted the views, so its build would fail.',
  fix: "Ask the port's owner to add `- product: <folder>` under `access.readers`; `dpb connect` makes the edit.",
  *checkProduct({ product, repo }) {
    for (const {
      input,
      read: { from, port },
    } of resolvedInputs(repo, product)) {
      if (port?.listsReader !== false) continue;
      yield {
        at: input.at.child('from'),
        cause: `the port ${quoted(from)} does not list this product as a reader`,
        fix: `add \`- product: ${product.folder}\` under access.readers in ${port.file}`,
        related: [{ at: startOf(port.file), message: 'the port' }],
      };
    }
  },
};
