import { resolvedInputs } from '../../graph/reads.js';
import { remembered } from '../../model/derived.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted } from '../../syntax/text/wording.js';

/** `null` where it is in doubt, which has a problem of its own. */
const orchestratorOf = remembered('orchestrator', (repo, folder) => {
  const setting = repo.product(folder)?.settings.orchestrator;
  return setting?.known && repo.registry.orchestrators.has(setting.value) ? setting.value : null;
});

export const orchestratorMismatch: Rule = {
  id: 'orchestrator-mismatch',
  severity: 'warning',
  scope: 'repo',
  failsWhen:
    'A product without a schedule runs on Airflow or Dagster, and reads a product that runs on another orchestrator.',
  why: 'An orchestrator only learns of the ports that it publishes itself, so the product would never start.',
  fix: 'Run both products on one orchestrator, or give the reader a source input with a `schedule`.',
  *checkProduct({ product, repo, registry }) {
    const own = orchestratorOf(repo, product.folder);
    if (own === null || !registry.orchestrators.get(own)?.startsOnInputs) return;
    if (product.inputs.some((port) => port.form === 'source' && port.schedule !== undefined)) return;
    for (const { input, read } of resolvedInputs(repo, product)) {
      const other = read.port && orchestratorOf(repo, read.port.product);
      if (!other || other === own) continue;
      yield {
        at: input.at.child('from'),
        cause: `${product.folder} waits on ${own} for ${quoted(read.from)}, which is published on ${other}, so it would never start`,
        fix: 'run both products on one orchestrator, or add a source input with a schedule',
        related: [{ at: product.settings.orchestrator.at, message: `${own} is chosen here` }],
      };
    }
  },
};
