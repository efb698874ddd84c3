import { stalenessOfInputs } from '../../graph/staleness.js';
import type { Rule } from '../../model/plugin/rule.js';
import { describeMinutes } from '../../model/time/duration.js';
import { quoted } from '../../syntax/text/wording.js';

export const freshnessTooShort: Rule = {
  id: 'freshness-too-short',
  severity: 'error',
  scope: 'product',
  failsWhen:
    "A port's `freshness` is shorter than the longest gap of one of its product's schedules, or than the `freshness` of a port that its product reads.",
  why: 'Data cannot be fresher than what it is made from.',
  fix: 'Lengthen the promise, or have the input updated more often.',
  lowerable: true,
  *checkProduct({ product, repo }) {
    for (const { name, freshness, at } of product.outputs) {
      if (freshness === undefined) continue;
      for (const { minutes, reason } of stalenessOfInputs(repo, product.folder)) {
        if (freshness.minutes >= minutes) continue;
        yield {
          at: at.child('freshness'),
          cause: `the port ${quoted(name)} promises ${freshness.text}, but ${reason}`,
          fix: `promise ${describeMinutes(minutes).freshness} or more, or have the input updated more often`,
        };
      }
    }
  },
};
