import type { ProductContext } from '../../model/plugin/executor.js';
import { everyTable } from '../../model/product.js';
import type { Setting } from '../../model/settings.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { chooseFrom, quoted } from '../../syntax/text/wording.js';

export function checkIntegrationsExist({ product, root, registry }: ProductContext): Problem[] {
  const problems: Problem[] = [];
  const expect = (
    what: string,
    setting: Setting<string>,
    available: ReadonlyMap<string, unknown>,
    table?: string,
  ): void => {
    if (!setting.known || available.has(setting.value)) return;
    const user = table === undefined ? product.folder : `the table ${quoted(table)} of ${product.folder}`;
    const message = `unknown ${what} ${quoted(setting.value)} for ${user}; ${chooseFrom(setting.value, available.keys())}`;
    problems.push(problem(RULES.pluginUnknown, setting.at, message));
  };
  expect('warehouse', root.warehouse, registry.warehouses);
  expect('orchestrator', product.settings.orchestrator, registry.orchestrators);
  for (const { name, settings } of everyTable(product)) {
    expect('executor', settings.executor, registry.executors, name);
    expect('runtime', settings.runtime, registry.runtimes, name);
  }
  return problems;
}

export function checkImages({ product, registry }: ProductContext): Problem[] {
  return everyTable(product).flatMap(({ name, settings: { executor, runtime, image } }) => {
    if (image.value !== undefined || !executor.known || !runtime.known || !image.known) return [];
    if (!registry.executors.get(executor.value)?.usesRuntime || !registry.runtimes.get(runtime.value)?.needsImage)
      return [];
    const message = `the table ${quoted(name)} of ${product.folder} runs on ${runtime.value}, but no level sets 'image'; add it here or on a level above`;
    return [problem(RULES.imageMissing, runtime.at, message)];
  });
}
