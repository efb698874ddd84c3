import type { BuildStep, ProductContext } from '../../model/plugin/executor.js';
import type { Launch, Plan } from '../../model/plugin/plan.js';
import type { NamedProduct } from '../../model/product.js';
import type { Table } from '../../model/table.js';
import { groupBy, sortedBy } from '../../syntax/collections.js';
import { listed, quoted } from '../../syntax/text/wording.js';
import { isPythonName } from '../quote/python.js';
import { Refusal, refuseIfAny, registered } from './refusal.js';

export interface OrderedBuild extends BuildStep {
  readonly launch: Launch | undefined;
}

type Context = ProductContext<NamedProduct>;

/** `undefined` for a step in the orchestrator's process; a text for why it cannot be launched. */
function launchOf(context: Context, step: BuildStep, table: Table, env: Plan['env']): Launch | string | undefined {
  const { name, operators } = registered(context.registry.runtimes, table.settings.runtime.value);
  if (!operators) return undefined;
  const subject = `table ${quoted(table.name)} has the runtime ${quoted(name)}`;
  const orchestrator = context.product.settings.orchestrator.value;
  const operator = operators.get(orchestrator);
  if (!operator) {
    return `${subject}, which the orchestrator ${quoted(orchestrator)} cannot start; use another runtime, or one of these orchestrators: ${listed(operators.keys())}`;
  }
  if (!step.call.command) {
    return `${subject}, but the executor ${quoted(table.settings.executor.value)} runs only in the orchestrator's process; use another runtime`;
  }
  const container = table.settings.container.value ?? {};
  const reserved = Object.keys(container).filter((key) => operator.reservedKeys.includes(key));
  if (reserved.length > 0) {
    return `${subject}, and its container sets ${listed(reserved.map(quoted))}, which dpb sets itself; remove that from container`;
  }
  const impossible = Object.keys(container).filter((key) => !isPythonName(key));
  if (impossible.length > 0) {
    return `${subject}, and its container sets ${listed(impossible.map(quoted))}; use the argument names of ${operator.className}`;
  }
  return { operator, image: table.settings.image.value, container, command: step.call.command(env) };
}

/** Puts each build after those of its needs, and otherwise keeps the order. */
function ordered(builds: readonly OrderedBuild[]): OrderedBuild[] {
  const result: OrderedBuild[] = [];
  const built = new Set<string>();
  for (let waiting = builds; waiting.length > 0; ) {
    const blocked: OrderedBuild[] = [];
    for (const build of waiting) {
      if (build.needs.every((table) => built.has(table))) {
        result.push(build);
        for (const table of build.tables) built.add(table);
      } else blocked.push(build);
    }
    if (blocked.length === waiting.length) {
      const ids = listed(blocked.map((build) => build.id));
      throw new Refusal([
        `the steps ${ids} wait for each other, or for a table that nothing builds; change their needs`,
      ]);
    }
    waiting = blocked;
  }
  return result;
}

export function buildsOf(context: Context, env: Plan['env']): OrderedBuild[] {
  const tables = sortedBy(context.product.tables, (table) => table.name);
  const builds: OrderedBuild[] = [];
  const reasons: string[] = [];
  for (const [name, own] of groupBy(tables, (table) => table.settings.executor.value)) {
    const executor = registered(context.registry.executors, name);
    for (const step of executor.steps(context, own)) {
      const table = executor.usesRuntime ? own.find((candidate) => candidate.name === step.tables[0]) : undefined;
      const launch = table && launchOf(context, step, table, env);
      if (typeof launch === 'string') reasons.push(launch);
      else builds.push({ ...step, launch });
    }
  }
  refuseIfAny(reasons);
  return ordered(builds);
}
