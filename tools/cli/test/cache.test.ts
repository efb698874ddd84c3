import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test, vi } from 'vitest';
import { DependencyGraph, decodeGraph, encodeGraph } from '#core';
import { DPB, dpb, LIBRARY as L, libraryRepo, scratchDir, type TestRepo } from '#core/testing';
import { validate } from '../../api/src/index.js';

const CACHE = '.dpb/cache/results.dpb';
const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' });
const brokenRepo = () => libraryRepo().append(L.visits, 'colour: red\n');
const rulesIn = (json: string) => JSON.parse(json).problems?.map(({ rule }) => rule);
const rules = (dir: string, ...args: string[]) => rulesIn(dpb(dir, ['validate', '--json', ...args]).stdout);

/** Makes the cache lie, with a sound checksum, so that a test can see whether it is believed. */
function forgeCache(dir: string, identityOf = (own: string) => own) {
  const bytes = fs.readFileSync(`${dir}/${CACHE}`);
  const identity = bytes.toString('latin1', 0, 100).split(' ')[2];
  const graph = decodeGraph(bytes, identity) ?? new DependencyGraph();
  for (let node = 0; node < graph.size; node += 1) {
    graph.change(node, graph.textOf(node).replaceAll('unknown-key', 'forged'), graph.changedAt(node));
  }
  fs.writeFileSync(`${dir}/${CACHE}`, encodeGraph(graph, identityOf(identity)));
}

test('the cache ignores itself in git, and is not believed once git tracks it', () => {
  const dir = brokenRepo().toDisk();
  git(dir, 'init', '-q');
  expect(rules(dir)).toEqual(['unknown-key']);
  expect(git(dir, 'status', '--porcelain', '.dpb')).toBe('');
  forgeCache(dir);
  expect(rules(dir)).toEqual(['forged']);
  expect(rules(dir, '--no-cache')).toEqual(['unknown-key']);
  git(dir, 'add', '--force', CACHE);
  expect(rules(dir)).toEqual(['unknown-key']);
  expect(git(dir, 'diff', '--name-only')).toBe('');
});

test('a cache that is damaged, cut short or from other code is ignored and replaced', () => {
  const dir = brokenRepo().toDisk();
  const file = `${dir}/${CACHE}`;
  rules(dir);
  for (const damage of [
    () => fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replaceAll('unknown-key', 'unknown-kez'), 'latin1'),
    () => fs.truncateSync(file, fs.statSync(file).size - 1),
    () => forgeCache(dir, (own) => own.replace(/./, 'x')),
  ]) {
    damage();
    const damaged = fs.readFileSync(file);
    expect(rules(dir)).toEqual(['unknown-key']);
    expect(fs.readFileSync(file).equals(damaged)).toBe(false);
  }
});

test('the flags and the variable choose where the cache is, and the library keeps none unless asked', () => {
  const [dir, elsewhere] = [libraryRepo().toDisk(), scratchDir()];
  const env = { ...process.env, DPB_CACHE_DIR: `${elsewhere}/variable` };
  dpb(dir, ['validate', '--no-cache'], { env });
  validate(dir);
  expect(fs.readdirSync(elsewhere)).toEqual([]);
  dpb(dir, ['list'], { env });
  dpb(dir, ['describe', 'sa_loans', '--cache-dir', `${elsewhere}/flag`], { env });
  validate(dir, { cacheDir: elsewhere });
  // The last folder holds other things, so it gets no .gitignore.
  expect(fs.readdirSync(elsewhere).sort()).toEqual(['flag', 'results.dpb', 'variable']);
  expect(fs.existsSync(`${dir}/.dpb`)).toBe(false);
  validate(dir, { cache: true });
  expect(fs.existsSync(`${dir}/${CACHE}`)).toBe(true);
});

test('a cache that cannot be written changes nothing', () => {
  const { status, stderr } = dpb(libraryRepo().write('.dpb', 'a file').toDisk(), ['validate']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '2 data products checked: no problems\n' });
});

test('commands at the same time, and one that was killed while saving, leave a sound cache', async () => {
  const dir = brokenRepo().toDisk();
  const commands = [1, 2, 3].map(() => spawn(process.execPath, [DPB, 'validate'], { cwd: dir, stdio: 'ignore' }));
  expect(await Promise.all(commands.map(async (command) => (await once(command, 'exit'))[0]))).toEqual([1, 1, 1]);
  fs.writeFileSync(`${dir}/.dpb/cache/.dpb-${commands[0].pid}-1.tmp`, 'half');
  libraryRepo().toDisk(dir);
  expect(rules(dir)).toEqual([]);
  expect(fs.readdirSync(`${dir}/.dpb/cache`).sort()).toEqual(['.gitignore', 'results.dpb']);
});

function pluginFinding(id: string) {
  const check = "checkRepo: () => [{ at: { file: 'x', line: 1, column: 1 }, cause: 'no' }]";
  return `export default { rules: [{ id: '${id}', severity: 'error', scope: 'repo', failsWhen: '', why: '', fix: '', ${check} }] };`;
}

const withPlugin = (repo: TestRepo) =>
  repo.append('datapatchbay.yaml', 'plugins: [./plugin/index.mjs]\n').write('plugin/index.mjs', pluginFinding('first'));

test("a change to a plugin's code is a change to the verdict", () => {
  const dir = withPlugin(libraryRepo()).toDisk();
  expect(rules(dir)).toEqual(['first']);
  fs.writeFileSync(`${dir}/plugin/index.mjs`, pluginFinding('other'));
  expect(rules(dir)).toEqual(['other']);
});

test('--watch follows edits, replaced folders, a switch of branch and its plugins', async () => {
  const dir = libraryRepo().toDisk();
  const commit = () => {
    git(dir, 'add', '.');
    git(dir, '-c', 'user.name=t', '-c', 'user.email=t@example.com', 'commit', '-qm', 'state');
  };
  git(dir, 'init', '-qb', 'main');
  commit();
  const watch = spawn(process.execPath, [DPB, 'validate', '--watch', '--json'], { cwd: dir });
  onTestFinished(() => void watch.kill());
  let last: string[] | undefined;
  createInterface(watch.stdout).on('line', (line) => {
    last = rulesIn(line);
  });
  const verdict = (...expected: string[]) => vi.waitFor(() => expect(last).toEqual(expected), { timeout: 60_000 });

  await verdict();
  git(dir, 'switch', '-qc', 'broken');
  fs.appendFileSync(`${dir}/${L.visits}`, 'colour: red\n');
  await verdict('unknown-key');
  commit();
  git(dir, 'switch', '-q', 'main');
  await verdict();
  fs.rmSync(`${dir}/data-products`, { recursive: true });
  brokenRepo().toDisk(dir);
  await verdict('unknown-key');
  withPlugin(libraryRepo()).toDisk(dir);
  await verdict('first');
  fs.writeFileSync(`${dir}/plugin/index.mjs`, pluginFinding('other'));
  await verdict('other');

  // The pipe closes only once the restarted process has ended too.
  watch.kill();
  await once(watch, 'close');
});
