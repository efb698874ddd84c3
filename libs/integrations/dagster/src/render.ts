import { type Plan, type PythonValue, pythonCall, pythonLiteral, pythonName, type Step, unique } from '#core';
import { pipelineFile, sqlOf } from '../../python/src/index.js';
import assetsSource from './assets.py';
import template from './definitions.py.ejs';
import runsSource from './runs.py';
import sensorSource from './sensor.py';

type Key = readonly string[];

const PRODUCT = pythonName('PRODUCT');

const assetKey = (key: Key): PythonValue => pythonCall('dg.AssetKey', [key]);
const tableKey = (plan: Plan, table: string): Key => [plan.product.names.privateSchema, table];
/** For a step that makes no table and no port. Three parts, so that it is never a table's key. */
const stepKey = (plan: Plan, id: string): Key => [plan.product.folder, 'steps', id];

function spec({ product }: Plan, key: Key, deps: readonly Key[], description?: string): PythonValue {
  return pythonCall('dg.AssetSpec', [assetKey(key)], {
    deps: deps.map(assetKey),
    description,
    group_name: product.folder,
    // Dagster's own `owners` takes only e-mail addresses and team names of a fixed form.
    metadata: { owner: product.owner },
  });
}

/** Tables wait for tables, and a table's blocking check holds back whatever waits for it. */
function tablesOrAccess(plan: Plan, tables: readonly string[]): Key[] {
  if (tables.length > 0) return unique(tables).map((table) => tableKey(plan, table));
  return plan.steps.flatMap((step) => (step.kind === 'access' ? [stepKey(plan, step.id)] : []));
}

function definitionOf(plan: Plan, step: Step): PythonValue[] {
  const { product } = plan;
  const restore = plan.steps.find((other) => other.kind === 'restore');
  switch (step.kind) {
    case 'access': {
      // Dagster loads nothing if its assets form a circle. The sensor still watches such a port.
      const ports = plan.reads.filter((read) => !read.isCircular()).map((read) => [read.port]);
      const specs = [spec(plan, stepKey(plan, step.id), ports)];
      return [pythonCall('access_asset', [PRODUCT, step.id, sqlOf(step)], { specs })];
    }
    case 'build': {
      const specs = product.tables
        .filter((table) => step.tables.includes(table.name))
        .map((table) => spec(plan, tableKey(plan, table.name), tablesOrAccess(plan, step.needs), table.description));
      const work = [PRODUCT, step.id, pythonName(step.call.function), step.call.arguments];
      return [
        pythonCall('build_assets', work, { specs, restore: restore?.kind === 'restore' ? sqlOf(restore) : undefined }),
      ];
    }
    case 'audit':
      return [pythonCall('audit_check', [PRODUCT, step.id, sqlOf(step), assetKey(tableKey(plan, step.table))])];
    case 'restore':
      return [];
    case 'publish': {
      const deps = tablesOrAccess(
        plan,
        plan.steps.flatMap((other) => (other.kind === 'build' ? other.tables : [])),
      );
      const ports = product.outputs.map((port) => spec(plan, [port.name], deps, port.description));
      const specs = ports.length > 0 ? ports : [spec(plan, stepKey(plan, step.id), deps)];
      const after = step.after.filter((id) => id !== restore?.id);
      return [pythonCall('port_assets', [PRODUCT, step.id, sqlOf(step)], { specs, after })];
    }
  }
}

function definitionsOf(plan: Plan): PythonValue {
  const { folder, description, kind, domain, settings } = plan.product;
  const oneByOne = plan.warehouse.singleProcess || settings.publish.value === 'direct';
  const job = pythonCall('dg.define_asset_job', [folder], {
    selection: pythonCall('dg.AssetSelection.groups', [folder]),
    description,
    metadata: { kind, domain: domain ?? undefined },
    executor_def: oneByOne ? pythonName('dg.in_process_executor') : undefined,
  });
  const schedule = pythonCall('dg.ScheduleDefinition', [], {
    name: `${folder}__schedule`,
    job_name: folder,
    cron_schedule: plan.schedules.length === 1 ? plan.schedules[0]?.cron : plan.schedules.map(({ cron }) => cron),
    execution_timezone: 'UTC',
  });
  return pythonCall('dg.Definitions', [], {
    assets: pythonName('STEPS'),
    jobs: [job],
    schedules: plan.schedules.length > 0 ? [schedule] : undefined,
    sensors:
      plan.reads.length > 0 ? [pythonCall('ports_sensor', [folder, plan.reads.map((read) => read.port)])] : undefined,
  });
}

export function render(plan: Plan, pathToRoot: string): string {
  const steps = plan.steps.flatMap((step) => definitionOf(plan, step));
  return pipelineFile(plan, pathToRoot, {
    docstring: 'The Dagster definitions of a data product. Merge `defs` with the resource of its connection.',
    sources: [runsSource, assetsSource, ...(plan.reads.length > 0 ? [sensorSource] : [])],
    body: template({ steps, definitions: definitionsOf(plan) }, pythonLiteral),
  });
}
