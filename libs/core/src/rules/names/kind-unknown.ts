import type { Rule } from '../../model/plugin/rule.js';
import { chooseFrom, quoted } from '../../syntax/text/wording.js';

export const kindUnknown: Rule = {
  id: 'kind-unknown',
  severity: 'error',
  scope: 'product',
  failsWhen: '`kind` is not in the conventions.',
  why: "The kind gives the prefix of all of a product's names.",
  fix: 'Use a listed kind, or add yours under `conventions.kinds` in the root file.',
  *checkProduct({ product: { kind, at }, root }) {
    const { kinds } = root.conventions;
    if (kind === undefined || kinds.has(kind)) return;
    yield { at: at.child('kind'), cause: `unknown kind ${quoted(kind)}`, fix: chooseFrom(kind, kinds.keys()) };
  },
};
