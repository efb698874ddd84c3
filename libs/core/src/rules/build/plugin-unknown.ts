import { FORMAT_RULES } from '../../model/load/rules.js';
import type { Rule, Violation } from '../../model/plugin/rule.js';
import { everyTable } from '../../model/product.js';
import type { Setting } from '../../model/settings.js';
import { chooseFrom, quoted } from '../../syntax/text/wording.js';

/** The loader reports the plugins that do not load. */
export const pluginUnknown: Rule = {
  ...FORMAT_RULES.pluginUnknown,
  *checkProduct({ product, root, registry }) {
    function* expect(
      what: string,
      setting: Setting<string>,
      available: ReadonlyMap<string, unknown>,
      table?: string,
    ): Iterable<Violation> {
      if (!setting.known || available.has(setting.value)) return;
      const user = table === undefined ? product.folder : `the table ${quoted(table)} of ${product.folder}`;
      yield {
        at: setting.at,
        cause: `unknown ${what} ${quoted(setting.value)} for ${user}`,
        fix: chooseFrom(setting.value, available.keys()),
      };
    }
    yield* expect('warehouse', root.warehouse, registry.warehouses);
    yield* expect('orchestrator', product.settings.orchestrator, registry.orchestrators);
    for (const { name, settings } of everyTable(product)) {
      yield* expect('executor', settings.executor, registry.executors, name);
      yield* expect('runtime', settings.runtime, registry.runtimes, name);
    }
  },
};
