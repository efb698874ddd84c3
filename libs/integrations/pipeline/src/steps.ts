import {
  isValueList,
  type Launch,
  type Plan,
  type PlannedBuild,
  type PythonCall,
  type PythonValue,
  pythonName,
  type SqlStep,
  type Step,
  type Value,
} from '#core';
import type { NamedTexts } from './named-texts.js';
import { call, unlessEmpty } from './python.js';

const PORT_STEPS = { access: 'ApplyAccess', restore: 'RestorePorts', publish: 'Publish' };
const STATEMENT_NAME = /^-- ([a-z_]+): /;
/** The run-time puts a run's interval in their place. */
const INTERVAL_MARKS = { DPB_INTERVAL_START: '@DPB_INTERVAL_START@', DPB_INTERVAL_END: '@DPB_INTERVAL_END@' };

function workOf({ work, function: name, arguments: given }: PythonCall): PythonValue {
  return work ? call(work.className, work.positional, work.arguments) : call('Function', [pythonName(name), given]);
}

function containerOf(plan: Plan, step: PlannedBuild, launch: Launch, texts: NamedTexts): PythonValue {
  const { operator, image, container } = launch;
  const ports = JSON.stringify(Object.fromEntries(plan.reads.map(({ port }) => [port, port])));
  const line = step.call.command?.({ ...plan.env, DPB_PORTS: ports, ...INTERVAL_MARKS }) ?? launch.command;
  const script = line.script.trimEnd();
  const named = (value: Value): PythonValue => {
    if (isValueList(value)) return value.map(named);
    return value === script ? texts.constant('LOADER', script) : value;
  };
  const job = { product: plan.product.folder, step: step.id, image, command: ['python', '-c', script, line.argument] };
  return call('Container', [operator.module, operator.className], {
    arguments: Object.fromEntries(Object.entries(operator.arguments(job)).map(([key, value]) => [key, named(value)])),
    options: container,
  });
}

export function stepOf(plan: Plan, step: Step, texts: NamedTexts): PythonValue {
  const after = unlessEmpty(step.after);
  if (step.kind === 'audit') return call('Audit', [step.id, step.table], { after });
  if (step.kind !== 'build') return call(PORT_STEPS[step.kind], [step.id], { after });
  return call('Build', [step.id, step.tables, workOf(step.call)], {
    audits: step.auditsItself || undefined,
    container: step.launch && containerOf(plan, step, step.launch, texts),
    after,
  });
}

function scriptOf(step: SqlStep, texts: NamedTexts): PythonValue {
  return step.sql().map((transaction) => ({
    ...transaction,
    statements: transaction.statements.map((statement) => {
      const name = STATEMENT_NAME.exec(statement)?.[1];
      return name ? texts.constant(`SQL_${name.toUpperCase()}`, statement) : statement;
    }),
  }));
}

/** What stands in for an adapter, where the warehouse has none. */
export function scriptsOf({ warehouse, steps }: Plan, texts: NamedTexts): PythonValue | undefined {
  if (warehouse.runtimeAdapter) return undefined;
  const scripts = steps.flatMap((step) => (step.kind === 'build' ? [] : [[step.id, scriptOf(step, texts)]]));
  return call('Scripts', [Object.fromEntries(scripts)], {
    single_process: warehouse.singleProcess,
    connect: warehouse.connect && pythonName(warehouse.connect.function),
  });
}

/** The Python of plugins, which the run-time does not hold. */
export function inlinedSources({ warehouse, steps }: Plan): string[] {
  const connect = warehouse.runtimeAdapter ? undefined : warehouse.connect;
  const calls = steps.flatMap((step) => (step.kind === 'build' && !step.call.work ? step.call : []));
  return [...(connect ? [connect] : []), ...calls].map(({ source }) => source);
}
