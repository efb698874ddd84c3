import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { expect, test } from 'vitest';
import { TestRepo } from '#core/testing';
import { AGGREGATE, filesOf, MANIFEST, PRODUCTS, platform, RUNTIME, validating } from './support/platform.js';
import { workspaceOf } from './support/workspace.js';

const loans = filesOf('sa_loans');

function installNx23() {
  const cwd = new TestRepo({ 'package.json': '{ "private": true }' }).toDisk();
  const flags = ['--no-audit', '--no-fund', '--prefer-offline', '--ignore-scripts'];
  execFileSync('npm', ['install', ...flags, 'nx@23', '@nx/devkit@23'], { cwd });
  return path.join(cwd, 'node_modules');
}

function installNode22() {
  const prefix = path.join(new TestRepo({ '.keep': '' }).toDisk(), 'node');
  execFileSync('micromamba', [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    prefix,
    '--channel',
    'conda-forge',
    'nodejs=22',
  ]);
  return path.join(prefix, 'bin/node');
}

test('Nx 23 on Node 22 validates, caches and restores', async () => {
  const workspace = workspaceOf(platform(), { nxModules: installNx23(), node: installNode22() });
  expect((await workspace.node('--version', [])).stdout).toMatch(/^v22\./);
  expect((await workspace.nx('--version')).output).toMatch(/Local: v23\./);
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

  // As the daemon runs the hook: in a process that has not built the graph.
  workspace.write('data-products/project.json', '{ "targets": { "validate": { "inputs": [] } } }');
  await workspace.graph();
  const context =
    "{ argv: ['', '', 'affected', '-t', 'validate'], workspaceRoot: process.cwd(), nxJsonConfiguration: {} }";
  const hook = await workspace.node('-e', [
    `require('datapatchbay/nx').preTasksExecution({}, ${context}).catch(console.log)`,
  ]);
  expect(hook.output).toContain('the workspace changes "inputs" of data-products:validate');
});
