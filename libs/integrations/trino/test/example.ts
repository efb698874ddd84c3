import { expect, test } from 'vitest';
import { dpb } from '#core/testing';
import { copyExample } from '../../../../tools/stack/src/example.js';
import { PLATFORM, type TrinoServer } from '../../../../tools/stack/src/trino.js';
import { ORCHESTRATORS, orchestrate } from '../../../../tools/stack/test/support/orchestrators.js';
import { scratchRepo } from '../../../../tools/stack/test/support/repos.js';

/** The example's products that Python builds. */
export function exampleRuns(server: TrinoServer) {
  test.each(ORCHESTRATORS)('the example loads its sources under %s', async (orchestrator) => {
    const lake = await server.createCatalog();
    const repo = scratchRepo();
    copyExample(repo.root, { orchestrator, warehouse: 'trino' });
    await repo.generate();
    await lake.writeRules(dpb(repo.root, ['roles', '--platform', PLATFORM, '--catalog', lake.name]).stdout);
    const runner = await orchestrate(orchestrator, repo, lake.url());
    for (const folder of ['sa_jaffle_orders', 'sa_jaffle_customers']) {
      const { ok, log } = await runner.run(folder);
      expect(ok, log).toBe(true);
    }
    expect(await lake.query(PLATFORM, 'SELECT count(*) FROM sa_jaffle_customers.customers')).toEqual([[8]]);
  });
}
