import fs from 'node:fs';
import { expect, test } from 'vitest';
import { filesOf, PRODUCTS, platform, validating } from './support/platform.js';
import { workspaceOf } from './support/workspace.js';

const ALL = 'run-many -t validate';
const withPlugin = (file: string, code: string) =>
  platform().append('datapatchbay.yaml', `plugins: [./${file}]\n`).write(file, code);

const PLUGIN = `
const { greeting } = require('../shared/words.cjs');
module.exports = { runtimes: [{ name: greeting, needsImage: false }] };
`;

test.for([true, false])("an edit to a plugin's code runs every product again, daemon %s", async (daemon) => {
  const repo = withPlugin('plugins/runtime.cjs', PLUGIN).write('shared/words.cjs', "exports.greeting = 'hello';\n");
  const workspace = workspaceOf(repo, { daemon });
  expect(await workspace.nx(ALL)).toMatchObject({ ok: true });
  workspace.append('shared/words.cjs', '// still fine\n');
  expect(await workspace.nx('affected -t validate --base=HEAD')).toMatchObject({
    ok: true,
    ran: validating(...PRODUCTS),
  });
  workspace.append('shared/words.cjs', "throw new Error('broken');\n");
  expect(await workspace.nx(ALL)).toMatchObject({ failed: validating(...PRODUCTS) });
});

test('a plugin that no longer loads fails the run, though none of its files has changed', async () => {
  const workspace = workspaceOf(withPlugin('plugins/runtime.js', 'module.exports = { runtimes: [] };'));
  expect(await workspace.nx(ALL)).toMatchObject({ ok: true });
  workspace.replace('package.json', '"private"', '"type": "module", "private"');
  expect(await workspace.nx(ALL)).toMatchObject({ failed: validating(...PRODUCTS) });
});

const PICKY = `
const objections = require('node:fs').readdirSync(__dirname).filter((name) => name.endsWith('.txt'));
module.exports = { orchestrators: [{ name: 'picky', refusals: () => objections, render: () => '' }] };
`;

test('a file that is deleted from a plugin after the daemon has loaded it leaves no old verdict behind', async () => {
  const repo = withPlugin('plugins/picky.cjs', PICKY).append('datapatchbay.yaml', 'orchestrator: picky\n');
  const workspace = workspaceOf(repo.write('plugins/objection.txt', ''), { daemon: true });
  await workspace.graph();
  workspace.remove('plugins/objection.txt');
  expect(await workspace.nx(ALL)).toMatchObject({ ok: true });
  expect(await workspace.nx(ALL)).toMatchObject({ ok: true });
});

test('--skip-nx-cache generates anew after an edit to what a plugin imports by name', async () => {
  const plugin = `module.exports = { orchestrators: [{ name: 'mine', refusals: () => [], render: () => require('words') }] };`;
  const repo = withPlugin('plugins/mine.cjs', plugin).append('datapatchbay.yaml', 'orchestrator: mine\n');
  const workspace = workspaceOf(repo.write('words/index.js', "module.exports = '# first';"));
  fs.symlinkSync(workspace.path('words'), workspace.path('node_modules/words'));
  expect(await workspace.nx('run sa_loans:generate')).toMatchObject({ ok: true });
  workspace.replace('words/index.js', 'first', 'second');
  expect(await workspace.nx('run sa_loans:generate --skip-nx-cache')).toMatchObject({ ok: true });
  expect(workspace.read(filesOf('sa_loans').pipeline)).toContain('# second');
});
