import type { Rule } from '../../model/plugin/rule.js';
import { everyTable } from '../../model/product.js';
import { quoted } from '../../syntax/text/wording.js';

export const imageMissing: Rule = {
  id: 'image-missing',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A Python table runs in a container and no level sets `image`.',
  why: 'There is nothing to start.',
  fix: 'Set `image` in the root file, the product, the port or the table.',
  *checkProduct({ product, registry }) {
    for (const {
      name,
      settings: { executor, runtime, image },
    } of everyTable(product)) {
      if (image.value !== undefined || !executor.known || !runtime.known || !image.known) continue;
      if (!registry.executors.get(executor.value)?.usesRuntime || !registry.runtimes.get(runtime.value)?.needsImage)
        continue;
      yield {
        at: runtime.at,
        cause: `the table ${quoted(name)} of ${product.folder} runs on ${runtime.value}, but no level sets 'image'`,
        fix: 'add it here or on a level above',
      };
    }
  },
};
