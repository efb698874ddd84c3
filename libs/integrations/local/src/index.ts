import type { Integration, Orchestrator } from '#core';
import { monitorModule, pipelineModule } from '../../pipeline/src/index.js';

const asScript = (call: string): string => `if __name__ == "__main__":\n    ${call}`;

const orchestrator: Orchestrator = {
  name: 'local',
  refusals: () => [],
  render: (plan, pathToRoot) =>
    pipelineModule(plan, pathToRoot, {
      docstring: 'Runs a data product once. See --help.',
      body: asScript('dpb.main(PIPELINE)'),
    }),
  renderMonitor: ({ cron }) =>
    monitorModule({
      docstring: `Looks once for late ports. Start it from cron, at ${cron} in UTC.`,
      body: asScript('dpb.monitor_main()'),
    }),
};

export const local: Integration = { orchestrators: [orchestrator] };
