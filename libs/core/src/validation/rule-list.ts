import { generateRefused } from '../compile/rules/generate-refused.js';
import { generatedOrphan } from '../compile/rules/generated-orphan.js';
import { FORMAT_RULES } from '../model/load/rules.js';
import type { Registry } from '../model/plugin/integration.js';
import type { Rule } from '../model/plugin/rule.js';
import { MODEL_RULES } from '../rules/index.js';
import { groupBy } from '../syntax/collections.js';
import { memoizeWeakly } from '../syntax/lazy.js';
import { environmentsGenerate } from './environments.js';
import { type Check, hooksAsRules } from './executor-hooks.js';

type RuleSources = Pick<Registry, 'executors' | 'rules'>;

function declaredRules({ executors, rules }: RuleSources): Rule[] {
  const ofExecutors = [...executors.values()].flatMap(({ checks }) => checks?.rules ?? []);
  return [
    ...Object.values(FORMAT_RULES),
    ...MODEL_RULES,
    generateRefused,
    environmentsGenerate,
    generatedOrphan,
    ...ofExecutors,
    ...rules,
  ];
}

/** Every check that `validate` runs. Several may share an id, as when an executor finds orphans of its own. */
export const checksOf = memoizeWeakly((registry: Registry): readonly Check[] => [
  ...declaredRules(registry),
  ...[...registry.executors.values()].flatMap(hooksAsRules),
]);

/** Each rule once. The first of an id documents it, so a plugin cannot make a built-in rule lowerable. */
export function rulesOf(sources: RuleSources): Rule[] {
  return [...groupBy(declaredRules(sources), ({ id }) => id).values()].flatMap((same) => same.slice(0, 1));
}
