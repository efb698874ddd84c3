import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { generatedHeader } from '#core';
import { DPB, dpb, exampleRepo, filesBelow, PROJECT_ROOT, scratchDir } from '#core/testing';
import { generate, validate } from '../src/index.js';

const filesOf = (dir: string) => filesBelow(dir, ['**', '!.dpb']);

const SALES = 'data-products/agg_jaffle_sales';

/** Generating must add, replace and remove files here, and edit a hand-written one. */
function outdatedRepo() {
  const repo = exampleRepo()
    .write('dbt_project.yml', '# ours\nname: jaffle\n')
    .write(`${SALES}/tests/old.sql`, generatedHeader('--', 'old.yaml'))
    .write(`${SALES}/tests/mine.sql`, 'select 1 where false\n')
    .write('generated/mine.py', 'mine = True\n');
  for (const file of Object.keys(repo.files).filter((name) => name.includes('/models/') && name.endsWith('.yml'))) {
    repo.append(file, '# outdated\n');
  }
  return repo;
}

const before = outdatedRepo().files;
const clean = outdatedRepo().generate().files;

function expectEachFileWhole(dir: string) {
  const found = filesOf(dir);
  for (const file of new Set([...Object.keys(before), ...Object.keys(found)])) {
    if (!/\.dpb-[\d-]+\.tmp$/.test(file)) expect([before[file], clean[file]], file).toContain(found[file]);
  }
}

function expectNextRunClean(dir: string) {
  generate(dir);
  expect(filesOf(dir)).toEqual(clean);
}

test('killed at 100 random moments of writing', () => {
  const runUntil = (dir: string, change: number) =>
    dpb(dir, ['generate'], {
      env: { KILL_AT: `${change}`, NODE_OPTIONS: `--import=${new URL('kill-at.mjs', import.meta.url)}` },
    });
  const changes = Number(runUntil(outdatedRepo().toDisk(), 0).stderr);
  const moments = fc.sample(fc.noBias(fc.integer({ min: 1, max: changes })), { seed: 1, numRuns: 99 });
  for (const moment of [changes, ...moments]) {
    const dir = outdatedRepo().toDisk();
    expect(runUntil(dir, moment).signal).toBe('SIGKILL');
    expectEachFileWhole(dir);
    expectNextRunClean(dir);
  }
}, 900_000);

const canMount = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

test.skipIf(!canMount)('on a full disk nothing changes', () => {
  const dir = outdatedRepo().remove('generated').toDisk();
  mkdirSync(`${dir}/generated`);
  const script = 'mount -t tmpfs -o size=48k none generated && "$@"; status=$?; find generated -type f; exit $status';
  const run = spawnSync('unshare', ['-rm', 'sh', '-c', script, 'sh', process.execPath, DPB, 'generate'], {
    cwd: dir,
    encoding: 'utf8',
  });
  expect([run.status, run.stdout]).toEqual([2, '']);
  expect(run.stderr).toMatch(/^dpb: cannot write generated\/[\w/]+\.py: the disk is full; .*\n$/);
  expect(filesOf(dir)).toEqual(outdatedRepo().remove('generated').files);
});

test('a write that stops short changes nothing', () => {
  const dir = outdatedRepo().toDisk();
  const run = spawnSync('sh', ['-c', 'ulimit -f 16 && exec "$@"', 'sh', process.execPath, DPB, 'generate'], {
    cwd: dir,
  });
  expect(run.status).toBe(2);
  expect(filesOf(dir)).toEqual(before);
  expectNextRunClean(dir);
});

test('a read-only folder changes nothing', () => {
  const dir = outdatedRepo().toDisk();
  execFileSync('sh', ['-c', 'chmod -R a+rwX . && chmod a-w generated'], { cwd: dir });
  // Root may write anywhere, so it becomes someone else once the code is loaded.
  const script = `const { generate } = await import(process.argv[1]);
    if (process.getuid() === 0) process.setuid(65534);
    try { generate('.') } catch (cause) { console.log(cause.name, cause.message) }`;
  const { stdout } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', script, `${PROJECT_ROOT}dist/index.js`],
    { cwd: dir, encoding: 'utf8' },
  );
  execFileSync('chmod', ['u+w', `${dir}/generated`]);
  expect(stdout).toMatch(/^DpbError cannot write generated\/.*permission denied/);
  expect(filesOf(dir)).toEqual(before);
  expectNextRunClean(dir);
});

test('runs at the same time all give the clean result', async () => {
  for (let round = 0; round < 5; round += 1) {
    const dir = outdatedRepo().toDisk();
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, [DPB, 'generate'], { cwd: dir })));
    expect(filesOf(dir)).toEqual(clean);
  }
});

describe('a symlink that leaves the repo', () => {
  test.each([
    'generated',
    'dbt_project.yml',
    'data-products',
    SALES,
    `${SALES}/models`,
    `${SALES}/tests`,
    `${SALES}/models/_group.yml`,
  ])('is not written or deleted through: %s', (linked) => {
    const [dir, outside] = [outdatedRepo().toDisk(), scratchDir()];
    renameSync(`${dir}/${linked}`, `${outside}/target`);
    symlinkSync(`${outside}/target`, `${dir}/${linked}`);
    const untouched = [filesOf(dir), filesOf(outside)];
    expect(dpb(dir, ['generate', '--prune']).status).not.toBe(0);
    expect([filesOf(dir), filesOf(outside)]).toEqual(untouched);
  });

  test('to nothing is not followed either', () => {
    const [dir, outside] = [outdatedRepo().toDisk(), scratchDir()];
    symlinkSync(`${outside}/new.py`, `${dir}/generated/agg_jaffle_sales.py`);
    expect(() => generate(dir)).toThrow(/symlink/);
    expect(readdirSync(outside)).toEqual([]);
  });

  test("is not read as one of a product's contracts", () => {
    const [dir, outside] = [exampleRepo().toDisk(), exampleRepo().toDisk()];
    const file = `${SALES}/outputs/agg_jaffle_sales/port.yaml`;
    rmSync(`${dir}/${file}`);
    symlinkSync(`${outside}/${file}`, `${dir}/${file}`);
    expect(validate(dir).problems).toMatchObject([{ file, rule: 'file-limit' }]);
  });
});

test('the output is the same in another time zone, locale and checkout', () => {
  const places = [
    { TZ: 'Pacific/Kiritimati', LC_ALL: 'tr_TR.UTF-8' },
    { TZ: 'America/Adak', LC_ALL: 'sv_SE.UTF-8' },
    { TZ: 'UTC', LC_ALL: 'C' },
  ];
  for (const env of places) {
    const dir = outdatedRepo().toDisk(`${scratchDir()}/${env.TZ}/größe $x`);
    expect(dpb(dir, ['generate'], { env }).status).toBe(0);
    expect(filesOf(dir)).toEqual(clean);
  }
});
