import type { Rule } from '../../model/plugin/rule.js';
import { chooseFrom, listed, quoted } from '../../syntax/text/wording.js';

export const domainUnknown: Rule = {
  id: 'domain-unknown',
  severity: 'error',
  scope: 'product',
  failsWhen: 'The conventions list domains, and `domain` is absent or not among them.',
  why: 'A fixed list keeps one business area from having two spellings.',
  fix: 'Use a listed domain, or add yours to `conventions.domains` in the root file.',
  lowerable: true,
  *checkProduct({ product: { domain, readable, at }, root }) {
    const domains = root.conventions.domains.value;
    if (!readable || domain === null || domains.length === 0) return;
    if (domain === undefined) {
      yield { at, cause: "the product has no 'domain'", fix: `add one of: ${listed(domains)}` };
    } else if (!domains.includes(domain)) {
      yield { at: at.child('domain'), cause: `unknown domain ${quoted(domain)}`, fix: chooseFrom(domain, domains) };
    }
  },
};
