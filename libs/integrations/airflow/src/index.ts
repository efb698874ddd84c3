import { type Integration, type Orchestrator, pythonCall, pythonLiteral } from '#core';
import { monitorModule, pipelineModule } from '../../pipeline/src/index.js';
import { refusals } from './refusals.js';

const orchestrator: Orchestrator = {
  name: 'airflow',
  startsOnInputs: true,
  refusals,
  render: (plan, pathToRoot) =>
    pipelineModule(plan, pathToRoot, {
      docstring: 'The Airflow DAG of a data product.',
      body: 'dag = dpb.airflow_dag(PIPELINE)',
    }),
  renderMonitor: ({ id, cron }) =>
    monitorModule({
      docstring: 'The Airflow DAG that looks for late ports.',
      body: `dag = ${pythonLiteral(pythonCall('dpb.airflow_monitor', [id, cron]))}`,
    }),
};

export const airflow: Integration = { orchestrators: [orchestrator] };
