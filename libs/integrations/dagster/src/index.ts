import { type Integration, type Orchestrator, pythonCall, pythonLiteral } from '#core';
import { monitorModule, pipelineModule } from '../../pipeline/src/index.js';
import { refusals } from './refusals.js';

const orchestrator: Orchestrator = {
  name: 'dagster',
  startsOnInputs: true,
  refusals,
  render: (plan, pathToRoot) =>
    pipelineModule(plan, pathToRoot, {
      docstring: 'The Dagster definitions of a data product. Merge `defs` with the resource of its connection.',
      body: 'defs = dpb.dagster_definitions(PIPELINE)',
      marksCircles: true,
    }),
  renderMonitor: ({ id, cron, connection }) =>
    monitorModule({
      docstring: 'The Dagster job that looks for late ports. Merge `defs` with the resource of its connection.',
      body: `defs = ${pythonLiteral(pythonCall('dpb.dagster_monitor', [id, cron], { connection }))}`,
    }),
};

export const dagster: Integration = { orchestrators: [orchestrator] };
