import { messageOf } from '../../syntax/error.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import type { Integration, Registry } from '../plugin/integration.js';
import type { Setting } from '../settings.js';
import { FORMAT_RULES } from './rules.js';

/** Where integrations come from. The engine itself knows none. */
export interface IntegrationSource {
  readonly builtIn: readonly Integration[];
  /** The default export of an entry of `plugins`. It may throw. */
  load(specifier: string): unknown;
}

const NAMED_KINDS = ['orchestrators', 'executors', 'runtimes', 'warehouses'] as const;

const keyOf = (object: unknown, key: string): unknown => Reflect.get(Object(object), key);

/** A rule with a mistyped scope would never run, and one with a mistyped severity would never fail. */
function isRule(item: unknown): boolean {
  const isOneOf = (key: string, choices: readonly unknown[]): boolean => choices.includes(keyOf(item, key));
  return (
    typeof keyOf(item, 'id') === 'string' &&
    isOneOf('severity', ['error', 'warning']) &&
    isOneOf('scope', ['product', 'repo', 'both']) &&
    isOneOf('stage', keyOf(item, 'scope') === 'product' ? [undefined, 'plan', 'generated'] : [undefined]) &&
    ['checkProduct', 'checkRepo'].some((check) => typeof keyOf(item, check) === 'function')
  );
}

function asIntegration(exported: unknown): Integration {
  const rules = keyOf(exported, 'rules');
  if (rules !== undefined && !(Array.isArray(rules) && rules.every(isRule))) {
    throw new Error(
      'each of its rules needs an id, a severity (error or warning), a scope (product, repo or both), and checkProduct or checkRepo',
    );
  }
  const lists = NAMED_KINDS.map((kind) => keyOf(exported, kind)).filter((list) => list !== undefined);
  const areNamed = lists.every(
    (list) => Array.isArray(list) && list.every((item) => typeof keyOf(item, 'name') === 'string'),
  );
  if (areNamed && (lists.length > 0 || rules !== undefined)) return exported as Integration;
  throw new Error(`its default export has no rules, and no list of named ${NAMED_KINDS.join(', ')}`);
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
    } catch (error) {
      const [reason] = messageOf(error).split('\n');
      const cause = `the plugin ${quoted(specifier)} does not load: ${reason}`;
      problems.push(
        problem(
          FORMAT_RULES.pluginUnknown,
          plugins.at.child(index),
          cause,
          `install or repair it, or remove the entry`,
        ),
      );
    }
  });
  const byName = <T extends { readonly name: string }>(of: (integration: Integration) => readonly T[] | undefined) =>
    new Map(integrations.flatMap((integration) => of(integration) ?? []).map((item) => [item.name, item]));
  return {
    orchestrators: byName(({ orchestrators }) => orchestrators),
    executors: byName(({ executors }) => executors),
    runtimes: byName(({ runtimes }) => runtimes),
    warehouses: byName(({ warehouses }) => warehouses),
    rules: integrations.flatMap(({ rules = [] }) => rules),
  };
}
