import {
  type Integration,
  type Plan,
  type PythonFunction,
  type PythonValue,
  pythonCall,
  pythonLiteral,
  pythonName,
  type Step,
  unique,
} from '#core';
import { pipelineFile, sqlOf } from '../../python/src/index.js';
import connectSource from './connect.py';
import template from './pipeline.py.ejs';
import runnerSource from './runner.py';

const CONNECT_TO_URL: PythonFunction = { source: connectSource, function: 'connect_to_url' };

function stepOf(step: Step): PythonValue {
  const work =
    step.kind === 'build'
      ? { function: pythonName(step.call.function), arguments: step.call.arguments }
      : { sql: sqlOf(step), even_after_failure: step.kind === 'restore' || undefined };
  return pythonCall('Step', [step.id], { after: step.after, ...work });
}

function render(plan: Plan, pathToRoot: string): string {
  const connect = plan.warehouse.connect ?? CONNECT_TO_URL;
  const pipeline = pythonCall('Pipeline', [pythonName('PRODUCT')], {
    connect: pythonName(connect.function),
    upstream: unique(plan.reads.map((read) => read.product)),
    steps: plan.steps.map(stepOf),
  });
  return pipelineFile(plan, pathToRoot, {
    docstring: 'Runs a data product once. See --help.',
    sources: [connect.source, runnerSource],
    body: template({ pipeline }, pythonLiteral),
  });
}

export const local: Integration = { orchestrators: [{ name: 'local', refusals: () => [], render }] };
