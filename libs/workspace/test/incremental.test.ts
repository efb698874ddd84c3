import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { liveDiskTree, perRepo, type Repo, remembered } from '#core';
import { memoryTree, scratchDir, TestRepo } from '#core/testing';
import { addProduct, filesOf, MANIFEST, manifestOf, platform } from '../../../tools/nx-plugin/test/support/platform.js';
import { QueryReader } from '../../integrations/dbt/src/lineage/query.js';
import { openWorkspace, type Snapshot } from '../src/index.js';

// With the clock ahead every file looks settled, so that signatures alone must tell each change.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 }));
afterEach(() => void vi.useRealTimers());

const PLATFORM = platform().files;
const onDisk = () => new TestRepo(PLATFORM).toDisk();

/** As one command: a new workspace on the stored cache. */
async function run<T>(dir: string, ask: (snapshot: Snapshot) => T) {
  const disk = liveDiskTree(dir);
  const opened = new Set<string>();
  const read = (file: string, maxBytes?: number) => opened.add(file) && disk.read(file, maxBytes);
  const workspace = openWorkspace(dir, { files: { ...disk, read }, cacheDir: `${dir}/.dpb/cache` });
  const answer = ask(workspace.snapshot());
  workspace.save();
  // Lets the file system's clock tick before the next change.
  await setTimeout(12);
  return { answer, computed: workspace.valuesComputed, parsed: [...opened].filter((file) => /\.yaml$/.test(file)) };
}

const derive = async <T>(dir: string, value: (repo: Repo) => T) => (await run(dir, ({ repo }) => value(repo))).answer;
const validate = (dir: string) => run(dir, (snapshot) => snapshot.validate().report.problems);

function edit(dir: string, file: string, from: string | RegExp, to: string) {
  fs.writeFileSync(path.join(dir, file), fs.readFileSync(path.join(dir, file), 'utf8').replace(from, to));
}

describe('a change costs what it reaches', () => {
  const unrelated = expect.arrayContaining([expect.stringMatching(/sa_members|agg_fines/)]);

  test('nothing, a new file at the top, or a dbt parse that changed nothing', async () => {
    const dir = onDisk();
    await validate(dir);
    fs.writeFileSync(`${dir}/README.md`, '');
    await validate(dir);
    expect(await validate(dir)).toEqual({ answer: [], computed: 0, parsed: ['datapatchbay.yaml'] });
    fs.writeFileSync(`${dir}/${MANIFEST}`, manifestOf(new TestRepo(PLATFORM)));
    expect(await validate(dir)).toEqual({ answer: [], computed: 1, parsed: ['datapatchbay.yaml'] });
  });

  test.each([
    ['an edited table', (dir: string) => edit(dir, filesOf('ca_board').table, 'First', 'Other')],
    ['a new name', (dir: string) => edit(dir, filesOf('ca_board').product, 'name: ', 'name: x')],
    [
      'a new port',
      (dir: string) =>
        new TestRepo({ 'data-products/ca_board/outputs/extra/port.yaml': 'schema_version: 1\n' }).toDisk(dir),
    ],
    ['a new product', (dir: string) => addProduct(new TestRepo({}), 'sa_extra').toDisk(dir)],
  ])('%s', async (_name, change) => {
    const dir = onDisk();
    await validate(dir);
    change(dir);
    const { answer, parsed } = await validate(dir);
    expect(answer).toEqual(openWorkspace(dir).snapshot().validate().report.problems);
    expect(parsed.length).toBeGreaterThan(1);
    expect(parsed).not.toEqual(unrelated);
  });

  test('the SQL of a model is analysed again only if something that it uses has changed', async () => {
    const dir = onDisk();
    await validate(dir);
    const analyse = vi.spyOn(QueryReader.prototype, 'read');
    onTestFinished(() => analyse.mockRestore());
    const analysedAfter = async (files: Record<string, string>) => {
      new TestRepo(files).toDisk(dir);
      analyse.mockClear();
      await validate(dir);
      return analyse.mock.calls.map(([, { node }]) => node.name);
    };
    const macro = (text: string) => ({ 'macros/one.sql': `{% macro one() %}${text}{% endmacro %}` });
    const model = { [filesOf('agg_usage').model]: "select {{ one() }} as id, '' as phone" };

    expect(await analysedAfter(macro('1'))).toEqual([]);
    expect(await analysedAfter(model)).toEqual(['agg_usage__facts']);
    expect(await analysedAfter({ [MANIFEST]: manifestOf(new TestRepo({ ...PLATFORM, ...model })) })).toEqual([]);
    expect(await analysedAfter(macro('2'))).toEqual(['agg_usage__facts']);
    expect(await analysedAfter({ 'datapatchbay.yaml': 'schema_version: 1\nseverity: warning\n' })).toEqual([]);
    expect(await analysedAfter({ 'datapatchbay.yaml': 'schema_version: 1\nwarehouse: duckdb\n' })).toHaveLength(2);
  });

  test('a copy at another path, with new file times, computes nothing', async () => {
    const [dir, clone] = [onDisk(), onDisk()];
    await validate(dir);
    fs.cpSync(`${dir}/.dpb`, `${clone}/.dpb`, { recursive: true });
    expect(await validate(clone)).toEqual({ answer: [], computed: 0, parsed: ['datapatchbay.yaml'] });
  });
});

test('work stops where a value comes out as before', async () => {
  const dir = onDisk();
  const computed: string[] = [];
  const tableNames = remembered('test-tables', (repo, folder) => {
    computed.push(folder);
    return repo.product(folder)?.tables.map(({ name }) => name);
  });
  const index = perRepo('test-index', (repo) => new Set(repo.folders.flatMap((folder) => tableNames(repo, folder))));
  const count = remembered('test-count', (repo) => {
    computed.push('count');
    return index(repo).size;
  });
  const redone = async () => [await derive(dir, count), computed.splice(0)];
  const table = filesOf('sa_loans').privateTable;

  await redone();
  expect(await redone()).toEqual([2, []]);
  edit(dir, table, 'raw', 'raw');
  expect(await redone()).toEqual([2, []]);
  edit(dir, table, /$/, '# a comment\n');
  expect(await redone()).toEqual([2, ['sa_loans']]);
  edit(dir, table, 'name: raw', 'name: new');
  expect(await redone()).toEqual([3, ['sa_loans', 'count']]);
});

test('an edit that keeps the size and the modification time is noticed', async () => {
  const dir = onDisk();
  const { product } = filesOf('sa_loans');
  fs.utimesSync(`${dir}/${product}`, 1e9, 1e9);
  await validate(dir);
  edit(dir, product, 'domain', 'domian');
  fs.utimesSync(`${dir}/${product}`, 1e9, 1e9);
  expect((await validate(dir)).answer).toContainEqual(expect.objectContaining({ rule: 'unknown-key' }));
});

test('a file that has only just changed has no signature', () => {
  const dir = new TestRepo().toDisk();
  expect(liveDiskTree(dir).signature('datapatchbay.yaml')).toBeDefined();
  vi.setSystemTime(fs.statSync(`${dir}/datapatchbay.yaml`).ctimeMs + 1000);
  expect(liveDiskTree(dir).signature('datapatchbay.yaml')).toBeUndefined();
});

test('a symlink that gains, changes or loses its target is noticed', async () => {
  const dir = new TestRepo().write('macros/a.sql', '').toDisk();
  const at = (file: string) => path.join(dir, file);
  const look = remembered('test-links', ({ files }) => [
    files.list('links')?.map(({ name }) => name),
    files.read('links/notes')?.toString() ?? null,
    files.resolve('macros/a.sql'),
  ]);
  fs.mkdirSync(at('links'));
  fs.symlinkSync('../notes', at('links/notes'));
  expect(await derive(dir, look)).toEqual([[], null, 'macros/a.sql']);
  fs.writeFileSync(at('notes'), 'one');
  expect(await derive(dir, look)).toEqual([['notes'], 'one', 'macros/a.sql']);
  fs.writeFileSync(at('notes'), 'two');
  expect(await derive(dir, look)).toEqual([['notes'], 'two', 'macros/a.sql']);
  fs.renameSync(at('macros'), at('moved'));
  fs.symlinkSync('moved', at('macros'));
  fs.rmSync(at('notes'));
  expect(await derive(dir, look)).toEqual([[], null, 'moved/a.sql']);
});

test('a value that caught a failure depends on what led to the failure', async () => {
  const dir = scratchDir();
  const strict = remembered('test-strict', ({ files }) => JSON.parse(String(files.read('settings.json'))));
  const lenient = remembered('test-lenient', (repo) => {
    try {
      return strict(repo);
    } catch {
      return 'unreadable';
    }
  });
  expect(await derive(dir, lenient)).toBe('unreadable');
  fs.writeFileSync(path.join(dir, 'settings.json'), '7');
  expect(await derive(dir, lenient)).toBe(7);
});

test('a file that changes during a run is read again by the next, whichever version it then has', async () => {
  const dir = new TestRepo({ note: 'one' }).toDisk();
  const note = remembered('test-note', ({ files }) => String(files.read('note')));
  await derive(dir, (repo) => {
    note(repo, 'early');
    fs.writeFileSync(`${dir}/note`, 'two');
    note(repo, 'late');
  });
  expect(await derive(dir, (repo) => [note(repo, 'early'), note(repo, 'late')])).toEqual(['two', 'two']);
});

test('a value that nothing has asked for in a week leaves the cache', async () => {
  const dir = scratchDir();
  const echo = remembered('test-echo', (_repo, key) => key);
  const ask = async (key: string) => (await run(dir, ({ repo }) => echo(repo, key))).computed;
  expect([await ask('old'), await ask('new'), await ask('old')]).toEqual([1, 1, 0]);
  vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
  expect([await ask('newer'), await ask('old')]).toEqual([1, 1]);
});

test.each([true, false])('unsaved text is checked in place of the file (resident: %s)', (resident) => {
  const workspace = openWorkspace('.', { files: memoryTree(PLATFORM), resident });
  const rules = () =>
    workspace
      .snapshot()
      .validate()
      .report.problems.map(({ rule }) => rule);
  const { product } = filesOf('sa_loans');
  expect(rules()).toEqual([]);
  workspace.overlay(new Map([[product, `${PLATFORM[product]}ownr: x\n`]]));
  expect(rules()).toEqual(['unknown-key']);
  workspace.overlay(new Map([['data-products/sa_new/dataproduct.yaml', '[']]));
  expect(rules()).toEqual(['yaml-syntax']);
  workspace.overlay(new Map());
  expect(rules()).toEqual([]);
});

test('the paths that a verdict rests on are known also when it comes from the cache', async () => {
  const dir = onDisk();
  await validate(dir);
  const workspace = openWorkspace(dir, { cacheDir: `${dir}/.dpb/cache` });
  workspace.snapshot().problems();
  expect(workspace.valuesComputed).toBe(0);
  expect(workspace.pathsRead().files).toEqual(expect.arrayContaining([filesOf('sa_loans').table, MANIFEST]));
});

test('the verdict counts the models that are not understood, among the products asked for', () => {
  const repo = new TestRepo(PLATFORM).write(filesOf('agg_usage').model, 'select {{ run_query("select 1") }}\n');
  const snapshot = openWorkspace('.', { files: memoryTree(repo.files) }).snapshot();
  expect(snapshot.validate().report.unknown_models).toBe(1);
  expect(snapshot.validate({ products: ['agg_fines'] }).report).not.toHaveProperty('unknown_models');
});
