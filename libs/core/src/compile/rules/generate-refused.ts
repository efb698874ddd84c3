import type { Rule } from '../../model/plugin/rule.js';
import { isNamed } from '../../model/product.js';
import { startOf } from '../../syntax/problems/problem.js';
import { pipelineRefusals } from '../plan/pipeline.js';

export const generateRefused: Rule = {
  id: 'generate-refused',
  severity: 'error',
  scope: 'product',
  failsWhen: 'An integration cannot express the product.',
  why: 'A green run promises that `dpb generate` will work.',
  fix: 'Change what the message names.',
  stage: 'plan',
  *checkProduct({ product, repo, ...rest }) {
    if (!isNamed(product)) return;
    for (const cause of pipelineRefusals({ ...rest, product }, repo)) yield { at: startOf(product.file), cause };
  },
};
