import type { Executor } from '../model/plugin/executor.js';
import type { Rule, RuleContext } from '../model/plugin/rule.js';
import { isNamed } from '../model/product.js';

export type Check = Omit<Rule, 'failsWhen' | 'why' | 'fix'>;

/** An executor may check with hooks that give finished problems of any of its rules. */
export function hooksAsRules({ name, checks }: Executor): Check[] {
  if (checks === undefined) return [];
  const hook = { id: `${name}-checks`, severity: 'error' } as const;
  const factsOf = ({ repo, product }: RuleContext): unknown => checks.outsideFacts?.(repo, product);
  return [
    { ...hook, scope: 'product', checkProduct: (context) => checks.product?.(context, factsOf(context)) ?? [] },
    { ...hook, scope: 'both', checkProduct: (context) => checks.boundary?.(context, factsOf(context)) ?? [] },
    {
      ...hook,
      scope: 'product',
      stage: 'generated',
      checkProduct: ({ product, ...rest }) => (isNamed(product) && checks.committedFiles?.({ ...rest, product })) || [],
      checkRepo: (repo) => checks.repo?.(repo) ?? [],
    },
  ];
}
