import { resolvedInputs } from '../../graph/reads.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted, suggest } from '../../syntax/text/wording.js';

export const inputUnknown: Rule = {
  id: 'input-unknown',
  severity: 'error',
  scope: 'both',
  failsWhen: '`from` is not an output port of another product.',
  why: 'Only output ports can be read.',
  fix: 'Correct the name, or remove the input.',
  *checkProduct({ product, repo }) {
    for (const { input, read } of resolvedInputs(repo, product)) {
      if (read.port !== undefined) continue;
      const fix = product.outputs.some(({ name }) => name === read.from)
        ? 'a product reads its own tables directly, so remove this input'
        : suggest(read.from, repo.outputPorts.keys(), 'name one that `dpb describe` shows, or remove this input');
      yield { at: input.at.child('from'), cause: `${quoted(read.from)} is not an output port of another product`, fix };
    }
  },
};
