import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TestRepo } from '#core/testing';
import { AGGREGATE, filesOf, MANIFEST, PRODUCTS, platform, RUNTIME, validating } from './support/platform.js';
import { workspaceOf } from './support/workspace.js';

const loans = filesOf('sa_loans');

function install(...packages: string[]) {
  const cwd = new TestRepo({ 'package.json': '{ "private": true }' }).toDisk();
  execFileSync('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...packages], { cwd });
  return path.join(cwd, 'node_modules');
}

test('Nx 23 on Node 22 validates, caches and restores', async () => {
  const nxModules = install('nx@23', '@nx/devkit@23', 'node@22');
  const workspace = workspaceOf(platform(), { nxModules, node: path.join(nxModules, 'node/bin/node') });
  expect(await workspace.nx('run-many -t validate generate')).toMatchObject({ ok: true, hits: [] });

  workspace.remove('generated');
  expect(await workspace.nx('run sa_loans:generate')).toMatchObject({ hits: [RUNTIME, 'sa_loans:generate'] });
  expect((await workspace.dpb('generate sa_loans --check')).ok).toBe(true);

  workspace.append(loans.privateTable, 'colour: red\n');
  const affected = await workspace.nx('affected -t validate --base=HEAD');
  expect(affected).toMatchObject({ ran: validating('sa_loans'), failed: [AGGREGATE, 'sa_loans:validate'] });

  workspace.revert();
  workspace.remove(MANIFEST);
  const withModels = PRODUCTS.filter((folder) => folder.startsWith('agg_'));
  expect(await workspace.nx('run-many -t validate')).toMatchObject({ ran: validating(...withModels), ok: false });
});
