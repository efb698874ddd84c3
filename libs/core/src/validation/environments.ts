import { generateRefused } from '../compile/rules/generate-refused.js';
import { perRepo } from '../model/derived.js';
import { loadProduct } from '../model/load/product.js';
import { loadRoot } from '../model/load/root.js';
import type { Rule, RuleContext } from '../model/plugin/rule.js';
import { imageMissing } from '../rules/build/image-missing.js';
import { pluginUnknown } from '../rules/build/plugin-unknown.js';
import { nameTooLong } from '../rules/names/name-too-long.js';
import { type Problem, problemsOf } from '../syntax/problems/problem.js';
import { quoted } from '../syntax/text/wording.js';

const settingsIn = perRepo('environment-settings', ({ files }, name) => loadRoot(files, name).root);

/** An environment changes no contract, so only the rules on where and how things run can come out differently. */
function problemsWith(context: RuleContext): Problem[] {
  const check = (rule: Rule): Problem[] => problemsOf(rule, rule.checkProduct?.(context) ?? []);
  const ofSettings = [pluginUnknown, imageMissing, nameTooLong].flatMap(check);
  return ofSettings.length > 0 ? ofSettings : check(generateRefused);
}

/** Each environment can be generated too. What is wrong with one does not keep the others from being generated. */
export const environmentsGenerate: Rule = {
  ...generateRefused,
  *checkProduct(context) {
    const { repo, files, product } = context;
    if (repo.root.environment !== undefined) return;
    for (const { name } of repo.root.environments) {
      const root = settingsIn(repo, name);
      for (const found of problemsWith({ ...context, root, product: loadProduct(files, root, product.folder) })) {
        yield { ...found, message: `in the environment ${quoted(name)}, ${found.message}`, allowsGenerate: true };
      }
    }
  },
};
