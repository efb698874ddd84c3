import { RULES } from '../../rules/index.js';
import { messageOf } from '../../syntax/error.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import type { Integration, Registry } from '../plugin/integration.js';
import type { Setting } from '../settings.js';

/** Where integrations come from. The engine itself knows none. */
export interface IntegrationSource {
  readonly builtIn: readonly Integration[];
  /** The default export of an entry of `plugins`. It may throw. */
  load(specifier: string): unknown;
}

const KINDS = ['orchestrators', 'executors', 'runtimes', 'warehouses'] as const;

function asIntegration(exported: unknown): Integration {
  const lists = KINDS.map((kind): unknown => Reflect.get(Object(exported), kind)).filter((list) => list !== undefined);
  const isNamed = (item: unknown): boolean => typeof Reflect.get(Object(item), 'name') === 'string';
  if (lists.length > 0 && lists.every((list) => Array.isArray(list) && list.every(isNamed)))
    return exported as Integration;
  throw new Error(`its default export has no list of named ${KINDS.join(', ')}`);
}

/** A plugin that uses a name again replaces the earlier integration of that name. */
export function loadRegistry(
  source: IntegrationSource,
  plugins: Setting<readonly string[]>,
  problems: Problem[],
): Registry {
  const integrations = [...source.builtIn];
  plugins.value.forEach((specifier, index) => {
    try {
      integrations.push(asIntegration(source.load(specifier)));
    } catch (cause) {
      const [reason] = messageOf(cause).split('\n');
      const message = `the plugin ${quoted(specifier)} does not load: ${reason}; install or repair it, or remove the entry`;
      problems.push(problem(RULES.pluginUnknown, plugins.at.child(index), message));
    }
  });
  const byName = <T extends { readonly name: string }>(of: (integration: Integration) => readonly T[] | undefined) =>
    new Map(integrations.flatMap((integration) => of(integration) ?? []).map((item) => [item.name, item]));
  return {
    orchestrators: byName(({ orchestrators }) => orchestrators),
    executors: byName(({ executors }) => executors),
    runtimes: byName(({ runtimes }) => runtimes),
    warehouses: byName(({ warehouses }) => warehouses),
  };
}
