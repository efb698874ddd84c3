import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import {
  generationBlockers,
  perRepo,
  pipelineFiles,
  type Repo,
  remembered,
  validateAggregate,
  validateRepo,
  writeChanges,
} from '#core';
import { fuzzing } from '#core/testing';
import { openRepo } from '#integrations';
import { openSession } from '../src/memory/session.js';
import { STATE_DIR } from '../src/state.js';
import { Dice } from './support/edits.js';
import { History } from './support/history.js';
import { filesOf, platform } from './support/platform.js';

// With the clock ahead every file looks settled, so that stamps alone must tell each change.
beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_000 }));
afterEach(() => void vi.useRealTimers());

async function inSession<T>(dir: string, work: (repo: Repo) => T) {
  const session = openSession(dir);
  const result = work(session.repo);
  session.save();
  // Lets the file system's clock tick before the next change.
  await setTimeout(12);
  return result;
}

const QUESTIONS: ((repo: Repo) => unknown)[] = [
  (repo) => validateRepo(repo),
  validateAggregate,
  (repo) => validateRepo(repo, repo.folders.slice(0, 1)),
  (repo) => repo.folders.map((folder) => generationBlockers(repo, [folder])),
];

test('remembered answers equal fresh ones, whatever was edited and whatever was asked before', async () => {
  const { seed, numRuns } = fuzzing(200);
  const dir = platform().toDisk();
  const dice = new Dice(seed);
  const history = new History(dir, dice);
  for (let count = 1; count <= numRuns; count += 1) {
    const step = `edit ${count}: ${history.step()}`;
    const ask = dice.pick(QUESTIONS);
    expect(await inSession(dir, ask), step).toEqual(ask(openRepo(dir)));
  }
});

test('an edit redoes the work on that product, and stops where a value stays the same', async () => {
  const dir = platform().toDisk();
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
  const redone = async () => {
    const value = await inSession(dir, count);
    return [value, computed.splice(0)];
  };
  const table = path.join(dir, filesOf('sa_loans').privateTable);

  await redone();
  expect(await redone()).toEqual([2, []]);
  fs.writeFileSync(table, fs.readFileSync(table));
  expect(await redone()).toEqual([2, []]);
  fs.appendFileSync(table, '# a comment\n');
  expect(await redone()).toEqual([2, ['sa_loans']]);
  fs.writeFileSync(table, fs.readFileSync(table, 'utf8').replace('name: raw', 'name: new'));
  expect(await redone()).toEqual([3, ['sa_loans', 'count']]);
});

test('with its pipelines generated, an edit to one product loads none that has nothing to do with it', async () => {
  const dir = platform().toDisk();
  writeChanges(dir, { write: pipelineFiles(openRepo(dir)), remove: [] });
  await inSession(dir, validateAggregate);
  const { product } = filesOf('ca_board');
  fs.writeFileSync(
    path.join(dir, product),
    fs.readFileSync(path.join(dir, product), 'utf8').replace('name: ', 'name: x'),
  );
  const opened = vi.spyOn(fs, 'openSync');
  syncBuiltinESMExports();
  await inSession(dir, validateAggregate);
  const files = opened.mock.calls.map(([file]) => path.relative(dir, String(file)));
  opened.mockRestore();
  syncBuiltinESMExports();
  expect(files).toContain(product);
  expect(files).not.toContain(filesOf('sa_members').product);
});

test('a symlink that gains, changes or loses its target is noticed', async () => {
  const dir = platform().toDisk();
  const at = (file: string) => path.join(dir, file);
  const look = remembered('test-links', ({ files }) => [
    files.list('links')?.map(({ name }) => name),
    files.read('links/notes')?.toString() ?? null,
    files.resolve('macros/generate_schema_name.sql'),
  ]);
  fs.mkdirSync(at('links'));
  fs.symlinkSync('../notes', at('links/notes'));
  expect(await inSession(dir, look)).toEqual([[], null, 'macros/generate_schema_name.sql']);
  fs.writeFileSync(at('notes'), 'one');
  expect(await inSession(dir, look)).toEqual([['notes'], 'one', 'macros/generate_schema_name.sql']);
  fs.writeFileSync(at('notes'), 'two');
  expect(await inSession(dir, look)).toEqual([['notes'], 'two', 'macros/generate_schema_name.sql']);
  fs.renameSync(at('macros'), at('moved'));
  fs.symlinkSync('moved', at('macros'));
  expect(await inSession(dir, look)).toEqual([['notes'], 'two', 'moved/generate_schema_name.sql']);
});

test('a value that caught a failure depends on what led to the failure', async () => {
  const dir = platform().toDisk();
  const strict = remembered('test-strict', ({ files }) => JSON.parse(String(files.read('settings.json'))));
  const lenient = remembered('test-lenient', (repo) => {
    try {
      return strict(repo);
    } catch {
      return 'unreadable';
    }
  });
  expect(await inSession(dir, lenient)).toBe('unreadable');
  fs.writeFileSync(path.join(dir, 'settings.json'), '7');
  expect(await inSession(dir, lenient)).toBe(7);
});

test.each(['', '{"basis":', 'null\n'])('a damaged store (%j) only costs time', async (damage) => {
  const dir = platform().append(filesOf('sa_loans').product, 'ownr: x\n').toDisk();
  await inSession(dir, validateRepo);
  fs.writeFileSync(path.join(dir, STATE_DIR, 'memory'), damage);
  expect(await inSession(dir, validateRepo)).toMatchObject([{ rule: 'unknown-key' }]);
});
