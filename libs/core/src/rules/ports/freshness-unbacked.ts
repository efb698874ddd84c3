import { readsOf } from '../../graph/reads.js';
import { slowestInputOf } from '../../graph/staleness.js';
import type { Rule } from '../../model/plugin/rule.js';
import { describeMinutes } from '../../model/time/duration.js';
import { startOf } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

export const freshnessUnbacked: Rule = {
  id: 'freshness-unbacked',
  severity: 'error',
  scope: 'repo',
  failsWhen:
    'A port promises a `freshness`, and its product reads a port that promises none and whose own inputs, through any number of products, are slower.',
  why: 'A port without a promise delivers only what its inputs can.',
  fix: 'Lengthen the promise, or have the slow input updated more often.',
  lowerable: true,
  *checkProduct({ product, repo }) {
    for (const { name, freshness, at } of product.outputs) {
      if (freshness === undefined) continue;
      for (const { from, port } of readsOf(repo, product.folder)) {
        const slowest = port && port.freshness === undefined ? slowestInputOf(repo, port.product) : undefined;
        if (slowest === undefined || freshness.minutes >= slowest.minutes) continue;
        yield {
          at: at.child('freshness'),
          cause: `the port ${quoted(name)} promises ${freshness.text}, but it reads ${quoted(from)}, which promises nothing and waits for ${slowest.product}: ${slowest.reason}`,
          fix: `promise ${describeMinutes(slowest.minutes).freshness} or more, or have that input updated more often`,
          related: [{ at: startOf(slowest.file), message: 'the slow input' }],
        };
      }
    }
  },
};
