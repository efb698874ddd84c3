import { describe, expect, test } from 'vitest';
import { dpb } from '#core/testing';
import { copyExample } from '../../../../tools/stack/src/example.js';
import { pythonEnvironment } from '../../../../tools/stack/src/python.js';
import { ADMIN, PLATFORM, type TrinoServer } from '../../../../tools/stack/src/trino.js';
import { orchestrate } from '../../../../tools/stack/test/support/orchestrators.js';
import { run } from '../../../../tools/stack/test/support/processes.js';
import { scratchRepo } from '../../../../tools/stack/test/support/repos.js';

const [ORDERS, CUSTOMERS, SALES, LOYALTY] = [
  'sa_jaffle_orders',
  'sa_jaffle_customers',
  'agg_jaffle_sales',
  'ca_jaffle_loyalty',
];
const GROUPS = { analysts: ['ana'], customer_care: ['cara'], marketing: ['mark'] };

/** The example, with each product under one of the orchestrators, or with all under each. */
export function exampleRuns(server: TrinoServer, isExhaustive: boolean) {
  const mixed = { [ORDERS]: 'airflow', [CUSTOMERS]: 'local', [SALES]: 'dagster', [LOYALTY]: 'local' };
  const under = (name: string) => Object.fromEntries(Object.keys(mixed).map((folder) => [folder, name]));
  const cases = isExhaustive ? ['local', 'airflow', 'dagster'].map(under) : [mixed];

  describe.each(cases)('the example, under %o', (orchestrators) => {
    test('runs, shows each login its own, and can be operated', { timeout: 60 * 60_000 }, async () => {
      const lake = await server.createCatalog({ logins: ['stranger'], groups: GROUPS });
      const repos = new Map();
      for (const orchestrator of new Set(Object.values(orchestrators))) {
        const repo = scratchRepo();
        copyExample(repo.root, { orchestrator, warehouse: 'trino' });
        await repo.generate();
        repos.set(orchestrator, { repo, runner: await orchestrate(orchestrator, repo, lake.url()) });
      }
      const [{ repo }] = repos.values();
      const sandbox = { user: 'ana', catalog: lake.name, schema: 'ana__.*' };
      const privileges = ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'OWNERSHIP', 'GRANT_SELECT'];
      const listings = { user: 'ana', catalog: 'system', schema: 'metadata', privileges: ['SELECT'] };
      const own = { schemas: [{ ...sandbox, owner: true }], tables: [{ ...sandbox, privileges }, listings] };
      repo.write({ 'own.json': JSON.stringify(own) });
      await lake.writeRules(
        dpb(repo.root, ['roles', '--platform', PLATFORM, '--catalog', lake.name, '--merge', 'own.json']).stdout,
      );

      for (const [folder, orchestrator] of Object.entries(orchestrators)) {
        const { ok, log } = await repos.get(orchestrator).runner.run(folder);
        expect(ok, log).toBe(true);
      }
      expect(await lake.query('mark', `SELECT * FROM ${LOYALTY}.members ORDER BY 1 LIMIT 2`)).toEqual([
        [1, 'Adelaide', '73.00', 'gold', 10],
        [2, 'Hobart', '22.00', 'silver', 5],
      ]);
      const emails = (user: string) => lake.query(user, `SELECT count(email) FROM ${CUSTOMERS}.customers`);
      expect([await emails('ana'), await emails('cara')]).toEqual([[[0]], [[8]]]);
      const schemasOf = async (user: string) =>
        (
          await lake.query(
            user,
            "SELECT DISTINCT table_schema FROM information_schema.columns WHERE table_schema <> 'information_schema' ORDER BY 1",
          )
        ).flat();
      expect([await schemasOf('stranger'), await schemasOf('mark')]).toEqual([[], [LOYALTY]]);

      const attempt = async (user: string, ...args: string[]) => {
        const env = { DPB_CONNECTION_WAREHOUSE: lake.url(user), REQUESTS_CA_BUNDLE: `${server.home}/certificate.pem` };
        return run(`${await pythonEnvironment('dbt')}/python`, ['generated/_dpb', ...args], { cwd: repo.root, env });
      };
      const operate = async (user: string, ...args: string[]) => {
        const { status, output, stdout } = await attempt(user, ...args);
        expect(status, output).toBe(0);
        return stdout;
      };
      await operate(PLATFORM, 'plan', CUSTOMERS);
      const [status] = JSON.parse(await operate(PLATFORM, 'status', ORDERS, '--json')).products;
      expect(status).toMatchObject({ last_run: { outcome: 'succeeded' }, ports: [{ late: false }] });
      expect((await attempt('ana', 'status')).output).toContain('ana may not read the state in dpb_state');

      await operate('ana', 'run', CUSTOMERS, '--sandbox', 'ana');
      expect(await lake.query('ana', `SELECT count(*) FROM ana__${CUSTOMERS}.customers`)).toEqual([[8]]);
      await operate('ana', 'drop-sandbox', 'ana');
      const retiring = dpb(repo.root, ['retire', LOYALTY]).stdout.trim().replace(/;$/, '');
      for (const [statement] of await lake.query(PLATFORM, retiring))
        await lake.query(PLATFORM, statement.replace(/;$/, ''));
      expect((await schemasOf(ADMIN)).filter((schema) => /^(ana|ca)_/.test(schema))).toEqual([`${LOYALTY}_private`]);
    });
  });
}
