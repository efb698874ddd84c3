import {
  isValueList,
  type Launch,
  type Plan,
  type PythonValue,
  pythonCall,
  pythonLiteral,
  pythonName,
  type Step,
  unique,
  type Value,
} from '#core';
import { NamedTexts, pipelineFile, sqlOf } from '../../python/src/index.js';
import template from './dag.py.ejs';
import { tagsOf } from './refusals.js';
import tasksSource from './tasks.py';

/** What Airflow would render, or take for the name of a template file. */
const TEMPLATE_MARKS = /\{[{%#]|\.[a-z]+$|\r|\n$/;
const PRODUCT = pythonName('PRODUCT');

/** Collects what the DAG's code needs above it: imports, and the containers' scripts, each once. */
class Preamble {
  readonly imports: { module: string; name: string }[] = [];
  readonly texts = new NamedTexts();

  call(
    name: string,
    positional: PythonValue[],
    keywords: Record<string, PythonValue | undefined> = {},
    module = 'airflow.sdk',
  ): PythonValue {
    this.imports.push({ module, name });
    return pythonCall(name, positional, keywords);
  }
}

function assets(preamble: Preamble, ports: readonly string[]): PythonValue[] {
  return unique(ports).map((name) => preamble.call('Asset', [], { name }));
}

function scheduleOf(preamble: Preamble, { schedules: [schedule], reads }: Plan): PythonValue {
  const timetable = schedule ? preamble.call('CronTriggerTimetable', [schedule.cron], { timezone: 'UTC' }) : null;
  if (reads.length === 0) return timetable;
  const allPorts = preamble.call(
    'AssetAll',
    assets(
      preamble,
      reads.map((read) => read.port),
    ),
  );
  return timetable ? preamble.call('AssetOrTimeSchedule', [], { timetable, assets: allPorts }) : allPorts;
}

function dagOf(preamble: Preamble, plan: Plan): PythonValue {
  const { product } = plan;
  return preamble.call('DAG', [], {
    dag_id: product.folder,
    description: product.description,
    schedule: scheduleOf(preamble, plan),
    catchup: false,
    max_active_runs: 1,
    max_active_tasks: plan.warehouse.singleProcess ? 1 : undefined,
    tags: tagsOf(plan),
    default_args: { owner: product.owner },
    params: {
      full_refresh: preamble.call('Param', [false], { type: 'boolean', description: 'Rebuild incremental dbt models' }),
    },
  });
}

function operatorOf(preamble: Preamble, plan: Plan, id: string, launch: Launch): PythonValue {
  const { operator, image, container } = launch;
  const script = launch.command.script.trimEnd();
  const asText = (value: Value): PythonValue => {
    if (isValueList(value)) return value.map(asText);
    if (typeof value !== 'string') return value;
    const text = value === script ? preamble.texts.constant('LOADER', script) : value;
    return TEMPLATE_MARKS.test(value) ? preamble.call('literal', [text]) : text;
  };
  const command = ['python', '-c', script, launch.command.argument];
  const own = Object.entries(operator.arguments({ product: plan.product.folder, step: id, image, command }));
  const keywords = {
    task_id: id,
    ...Object.fromEntries(own.map(([key, value]) => [key, asText(value)])),
    ...container,
  };
  return preamble.call(operator.className, [], keywords, operator.module);
}

function taskOf(preamble: Preamble, plan: Plan, step: Step): PythonValue {
  const { id, after } = step;
  if (step.kind === 'build') {
    if (step.launch) return pythonCall('place', [operatorOf(preamble, plan, id, step.launch)], { after });
    return pythonCall('build_task', [PRODUCT, id, pythonName(step.call.function), step.call.arguments], { after });
  }
  return pythonCall('sql_task', [PRODUCT, id, sqlOf(step)], {
    after,
    // It is never a leaf, which would turn a failed run green: publishing waits for it and for every build.
    trigger_rule: step.kind === 'restore' ? 'all_done' : undefined,
    outlets:
      step.kind === 'publish'
        ? assets(
            preamble,
            plan.product.outputs.map((port) => port.name),
          )
        : undefined,
  });
}

export function render(plan: Plan, pathToRoot: string): string {
  const preamble = new Preamble();
  const dag = dagOf(preamble, plan);
  const tasks = plan.steps.map((step) => taskOf(preamble, plan, step));
  const indented = (value: PythonValue): string => pythonLiteral(value, 1);
  const own = {
    docstring: 'The Airflow DAG of a data product.',
    sources: [tasksSource],
    imports: preamble.imports,
    body: template({ dag, tasks, indented }, pythonLiteral),
  };
  return pipelineFile(plan, pathToRoot, own, preamble.texts);
}
