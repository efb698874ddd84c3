import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { copyExample } from '../src/example.js';
import { pythonEnvironment } from '../src/python.js';
import { MARKS } from './support/awkward.js';
import { ORCHESTRATORS } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { product, scratchRepo } from './support/repos.js';
import { WAREHOUSES } from './support/warehouses.js';

async function expectRuffToPass(cwd, ...args) {
  const { status, output } = await run(join(await pythonEnvironment('ruff'), 'ruff'), [...args, '--no-cache'], { cwd });
  expect(status, output).toBe(0);
}

test("the project's Python is clean and formatted", async () => {
  await expectRuffToPass(PROJECT_ROOT, 'check');
  await expectRuffToPass(PROJECT_ROOT, 'format', '--check', '--exclude', '*.md');
});

const pairs = ORCHESTRATORS.flatMap((orchestrator) => WAREHOUSES.map((warehouse) => [orchestrator, warehouse]));

test.each(pairs)(
  "what is generated for %s on %s passes ruff's default rules, and ours",
  async (orchestrator, warehouse) => {
    const table = (runtime) => ({
      build: { entrypoint: 'src/sql.py:build', params: { MARKS }, runtime, image: 'shop:1' },
    });
    const containers = orchestrator === 'airflow' ? { in_docker: table('docker'), in_pod: table('kubernetes') } : {};
    const repo = scratchRepo({
      ...product('empty', { outputs: [] }),
      ...product('awkward', {
        publish: 'direct',
        description: MARKS.join(''),
        tables: { on_worker: table('worker'), ...containers },
      }),
    });
    copyExample(repo.root, { orchestrator, warehouse, monitor: '0 * * * *' });
    await repo.generate();
    const files = readdirSync(repo.path('generated'))
      .filter((file) => file.endsWith('.py'))
      .map((file) => `generated/${file}`);
    expect(files).toHaveLength(7);
    for (const file of files.filter((each) => each.includes('jaffle')))
      expect(repo.read(file).split('\n').length, file).toBeLessThan(120);
    await expectRuffToPass(repo.root, 'check', '--isolated', ...files);
    await expectRuffToPass(repo.root, 'check', '--config', join(PROJECT_ROOT, 'ruff.toml'), ...files);
  },
);
