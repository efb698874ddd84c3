import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT_ROOT, projectFiles } from '#core/testing';
import { example } from './support/example.js';
import { cleanEnv, workspaceOf } from './support/workspace.js';

/** As after `npm ci`, but without the build, and without a network. */
function linkInstalledPackages(dir: string) {
  const modules = path.join(dir, 'node_modules');
  fs.mkdirSync(modules);
  fs.writeFileSync(path.join(modules, '.package-lock.json'), '{}');
  for (const name of fs.readdirSync(`${PROJECT_ROOT}node_modules`).filter((name) => name !== '.package-lock.json')) {
    const target = name === 'datapatchbay' ? dir : `${PROJECT_ROOT}node_modules/${name}`;
    fs.symlinkSync(target, path.join(modules, name), 'junction');
  }
}

test('npm start builds, validates and generates the example, and says what to try next', () => {
  const dir = projectFiles().toDisk();
  linkInstalledPackages(dir);
  const env = { ...cleanEnv(), NO_COLOR: '1', NX_CACHE_DIRECTORY: path.join(dir, '.nx/cache') };
  const { status, stdout, stderr } = spawnSync('npm start', { shell: true, cwd: dir, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  expect(stdout).toMatch(/ran target validate for 5 projects.*ran target generate for 4 projects.*Try next/s);
  expect(fs.readdirSync(path.join(dir, 'generated'))).toEqual([
    '_dpb',
    'agg_jaffle_sales.py',
    'ca_jaffle_loyalty.py',
    'sa_jaffle_customers.py',
    'sa_jaffle_orders.py',
  ]);
});

test('a second generate of sa_jaffle_orders is a hit that restores its deleted DAG', async () => {
  const workspace = workspaceOf(example());
  const task = 'sa_jaffle_orders:generate';
  expect(await workspace.nx(`run ${task}`)).toMatchObject({ ok: true, ran: ['data-products:generate-runtime', task] });
  const dag = workspace.read('generated/sa_jaffle_orders.py');
  workspace.remove('generated');
  expect(await workspace.nx(`run ${task}`)).toMatchObject({
    ok: true,
    ran: [],
    hits: ['data-products:generate-runtime', task],
  });
  expect(workspace.read('generated/sa_jaffle_orders.py')).toBe(dag);
});
