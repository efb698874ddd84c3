import { join } from 'node:path';
import { expect, test } from 'vitest';
import { copyExample } from '../src/example.js';
import { pythonEnvironment } from '../src/python.js';
import { ORCHESTRATORS } from './support/orchestrators.js';
import { run } from './support/processes.js';
import { builtFrom, product, scratchRepo } from './support/repos.js';

test('the run-time and the pipelines of every orchestrator pass mypy --strict, which sees a wrong one', async () => {
  const tables = { orders: builtFrom('private', 'orders', 'select 1 as id') };
  const products = ORCHESTRATORS.map((orchestrator) => product(orchestrator, { orchestrator, tables }));
  const repo = scratchRepo(Object.assign({}, ...products));
  copyExample(repo.root, { monitor: '0 * * * *' });
  await repo.generate();
  repo.write({
    'generated/wrong.py': repo.read('generated/sa_local.py').replace('connection="warehouse"', 'connection=1'),
  });

  const mypy = join(await pythonEnvironment('mypy'), 'mypy');
  const { stdout } = await run(mypy, ['--strict', '--python-version', '3.10', '.'], { cwd: repo.path('generated') });
  expect(stdout.trim().split('\n')).toEqual([
    expect.stringMatching(/^wrong\.py:\d+: error: Argument "connection" to "Pipeline" has incompatible type/),
    expect.stringMatching(/^Found 1 error in 1 file/),
  ]);
});
