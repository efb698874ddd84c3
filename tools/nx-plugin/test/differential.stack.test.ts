import { describe, expect, test } from 'vitest';
import { formatProblem, generatedFrom, generationBlockers, isError, pipelineFiles } from '#core';
import { TestRepo } from '#core/testing';
import { Dice } from './support/edits.js';
import { History } from './support/history.js';
import { Layout } from './support/layout.js';
import { platform } from './support/platform.js';
import { Workspace } from './support/workspace.js';

const SEED = Number(process.env.DPB_NX_SEED ?? 1);
const EDITS = Number(process.env.DPB_NX_EDITS ?? 6);

const IGNORED = /^(target|generated)\/|\.local\./;
const isHandWritten = (content: string | Buffer) => generatedFrom(Buffer.from(content)) === undefined;
const errorsOf = (repo: TestRepo) => repo.problems().filter(isError).map(formatProblem);

function only(repo: TestRepo, wanted: (file: string, content: string | Buffer) => boolean) {
  return Object.fromEntries(Object.entries(repo.files).filter(([file, content]) => wanted(file, content)));
}

/** Whether an error would be there too had only the files changed that git sees. */
function failsByTrackedChange(now: TestRepo, base: TestRepo) {
  const tracked = { ...only(now, (file) => !IGNORED.test(file)), ...only(base, (file) => IGNORED.test(file)) };
  return errorsOf(new TestRepo(tracked)).some((error) => errorsOf(now).includes(error));
}

async function checkGenerate(workspace: Workspace, history: History, layout: Layout, step: string) {
  const before = history.now();
  const run = await workspace.nx('run-many -t generate');
  const after = history.now();
  const context = `${step}\n${run.output}`;

  const isUsers = (file: string, content: string | Buffer) => isHandWritten(content) && file !== 'dbt_project.yml';
  expect(only(after, isUsers), context).toEqual(only(before, isUsers));

  if (layout.isRefused(run)) return 0;

  const repo = before.open();
  for (const folder of repo.folders) {
    const task = `${folder}:generate`;
    // Without its dataproduct.yaml, a folder has no project.
    if (!(`data-products/${folder}/dataproduct.yaml` in before.files)) continue;
    const [pipeline] = generationBlockers(repo, [folder]).length === 0 ? pipelineFiles(repo, [folder]) : [];
    const existing = pipeline && before.files[pipeline.path];
    const succeeds = pipeline !== undefined && (existing === undefined || !isHandWritten(existing));
    expect([...run.ran, ...run.hits], context).toContain(task);
    expect(run.failed.includes(task), `${task} ${context}`).toBe(!succeeds);
    if (succeeds) expect(after.files[pipeline.path], context).toBe(pipeline.text);
  }
  if (run.ok && errorsOf(after).length === 0) {
    expect((await workspace.dpb('generate --check', layout.folder)).ok, context).toBe(true);
  }
  return run.hits.length;
}

describe.concurrent(`${EDITS} random edits from seed ${SEED}`, () => {
  test.for([
    { daemon: true, seed: SEED },
    { daemon: false, seed: -SEED },
  ])(
    'Nx, dpb and dpb --no-cache agree, daemon $daemon',
    { timeout: 300_000 + EDITS * 60_000 },
    async ({ daemon, seed }, context) => {
      const workspace = new Workspace(platform(), { daemon });
      context.onTestFinished(() => workspace.dispose());
      const dice = new Dice(seed);
      const history = new History(workspace.dir, dice);
      const layout = new Layout(workspace, history, dice);
      let base = history.now();
      const tally = { invalid: 0, refused: 0, affectedHadToFail: 0, hits: 0, generates: 0 };
      await workspace.nx('run-many -t validate generate');

      for (let count = 1; count <= EDITS; count += 1) {
        const step = `edit ${count}: ${dice.chance(0.2) ? layout.step() : history.step()} (${layout})`;
        const now = history.now();
        const truth = await workspace.dpb('validate --no-cache', layout.folder);
        const checkCached = async () => {
          const cached = await workspace.dpb('validate', layout.folder);
          expect([cached.ok, cached.problems], step).toEqual([truth.ok, truth.problems]);
        };

        const checkAll = async () => {
          const run = await workspace.nx('run-many -t validate');
          tally.refused += Number(layout.isRefused(run));
          if (layout.isRefused(run)) return;
          const problems = run.problems.map((line) =>
            line.replace(`${layout.folder}/`, (folder, at) => (at ? folder : '')),
          );
          expect([run.ok, problems], `${step}\n${run.output}`).toEqual([truth.ok, truth.problems]);
          tally.hits += run.hits.length;
        };
        const checkAffected = async () => {
          const run = await workspace.nx('affected -t validate --base=HEAD');
          const mustFail = failsByTrackedChange(now, base);
          if ((truth.ok || mustFail) && !layout.isRefused(run))
            expect(run.ok, `${step}\n${run.output}\n${truth.output}`).toBe(truth.ok);
          tally.affectedHadToFail += Number(mustFail);
        };
        // Each fills the caches for the others.
        const checks = [checkAll, checkAffected, checkCached];
        while (checks.length > 0) await checks.splice(dice.pick([...checks.keys()]), 1)[0]();

        tally.invalid += Number(!truth.ok);
        if (truth.ok && dice.chance(0.6)) {
          workspace.commit();
          base = now;
        }
        if (step.includes('pipeline') || dice.chance(0.25)) {
          tally.hits += await checkGenerate(workspace, history, layout, step);
          tally.generates += 1;
        }
        if (count % 10 === 0) console.log(`daemon ${daemon}, ${count} edits:`, JSON.stringify(tally));
      }
      expect(tally.hits).toBeGreaterThan(0);
      expect(tally.affectedHadToFail).toBeGreaterThan(0);
    },
  );
});
