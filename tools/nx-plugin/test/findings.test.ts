import fs from 'node:fs';
import path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fuzzing, TestRepo } from '#core/testing';
import { standingFindings } from '../src/cache/findings.js';
import { inspect } from '../src/cache/inspect.js';
import { surveyRepo } from '../src/graph/survey.js';
import { openSession } from '../src/memory/session.js';
import { diskStamps } from '../src/memory/stamps.js';
import { STATE_DIR } from '../src/state.js';
import { CACHED_WORK, type CachedWork } from '../src/tasks/work.js';
import { Dice } from './support/edits.js';
import { History } from './support/history.js';
import { filesOf, platform } from './support/platform.js';

const loans = filesOf('sa_loans');
const standing = (dir: string, works: readonly CachedWork[] = CACHED_WORK) =>
  standingFindings(diskStamps(dir), { works });

async function inspected(dir: string, works: readonly CachedWork[] = CACHED_WORK) {
  fs.mkdirSync(path.join(dir, '.nx'), { recursive: true });
  const findings = inspect(diskStamps(dir), works);
  // Lets the file system's clock tick before the next change.
  await setTimeout(12);
  return findings;
}

describe.each([
  ['long ago', 3_600_000],
  ['just now', 0],
])('with files that were written %s', (_when, ahead) => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ahead }));
  afterEach(() => void vi.useRealTimers());

  test('findings stand until an edit, and never past one that alters them', async () => {
    const { seed, numRuns } = fuzzing(40);
    const dir = platform().toDisk();
    const dice = new Dice(seed);
    const history = new History(dir, dice);
    for (let count = 1; count <= numRuns; count += 1) {
      // Building the graph hands its session over, which the edit may then outdate.
      const graphIsBuilt = dice.pick(['before', 'after', 'elsewhere']);
      if (graphIsBuilt === 'before') surveyRepo(dir);
      const step = `edit ${count}: ${history.step()}`;
      if (graphIsBuilt === 'after') surveyRepo(dir);
      const earlier = standing(dir);
      const findings = await inspected(dir);
      expect(findings, step).toEqual(inspect(diskStamps(history.now().toDisk()), CACHED_WORK));
      if (earlier) expect(earlier, step).toEqual(findings);
      if (findings.fingerprints.validate) expect(standing(dir), step).toEqual(findings);
    }
  });

  test("an edit to a symlink's target ends them", async () => {
    const target = `${loans.dir}/shared/product.yaml`;
    const dir = platform().move(loans.product, target).toDisk();
    fs.symlinkSync(path.join(dir, target), path.join(dir, loans.product));
    expect(await inspected(dir)).toEqual(standing(dir));
    fs.appendFileSync(path.join(dir, target), 'ownr: nobody\n');
    expect(standing(dir)).toBeUndefined();
  });
});

test('findings on validate do not stand for generate', async () => {
  const dir = platform().toDisk();
  expect(await inspected(dir, ['validate'])).toEqual(standing(dir, ['validate']));
  expect(standing(dir)).toBeUndefined();
});

test.each(['data-products', '.'])(
  'for some products in %s, they outlast an edit to another, but not to those or to the root',
  async (productsDir) => {
    const repo = platform().append('datapatchbay.yaml', `products_dir: ${productsDir}\n`);
    const moved = (file: string) => path.join(file.replace(/^data-products/, productsDir));
    const dir = new TestRepo(
      Object.fromEntries(Object.entries(repo.files).map(([file, text]) => [moved(file), text])),
    ).toDisk();
    const standFor = (folder: string) =>
      standingFindings(diskStamps(dir), { works: CACHED_WORK, folders: new Set([folder]) }) !== undefined;
    await inspected(dir);
    fs.appendFileSync(path.join(dir, moved(loans.product)), '# edited\n');
    expect(['sa_loans', 'sa_members'].map(standFor)).toEqual([false, true]);
    fs.appendFileSync(path.join(dir, 'datapatchbay.yaml'), '# edited\n');
    expect(standFor('sa_members')).toBe(false);
  },
);

test.each([
  ['a changed lock file', 'package-lock.json'],
  ['damage to their file', `${STATE_DIR}/findings`],
])('%s ends them', async (_cause, file) => {
  const dir = platform().write('package-lock.json', '{}').toDisk();
  expect(await inspected(dir)).toEqual(standing(dir));
  fs.writeFileSync(path.join(dir, file), '[]');
  expect(standing(dir)).toBeUndefined();
});

test('a file that changes between two reads leaves no grounds', () => {
  const dir = platform().toDisk();
  const session = openSession(dir);
  session.repo.files.read(loans.product);
  expect(session.grounds()).toBeDefined();
  fs.appendFileSync(path.join(dir, loans.product), '# edited\n');
  session.repo.files.read(loans.product);
  expect(session.grounds()).toBeUndefined();
});
