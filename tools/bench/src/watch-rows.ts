import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { setTimeout } from 'node:timers/promises';
import { DPB } from '../../scripts/project.js';
import type { Bench, SyntheticRepo } from './bench.js';
import { editTable, letFilesSettle, productsLabel, validateJob } from './engine-jobs.js';
import { type Measurement, measure, median } from './measure.js';

const ROUNDS = 11;

/** From saving a table to the verdict that shows it. */
async function measureWatch(repo: SyntheticRepo, pauseMs: number): Promise<Measurement> {
  const args = [DPB, 'validate', '--watch', '--json', '--no-cache'];
  const watch = spawn(process.execPath, args, { cwd: repo.dir, stdio: ['ignore', 'pipe', 'inherit'] });
  const verdicts = createInterface(watch.stdout);
  try {
    await once(verdicts, 'line');
    const times: number[] = [];
    while (times.length < ROUNDS) {
      await setTimeout(pauseMs);
      const start = performance.now();
      editTable(repo);
      const [verdict] = await once(verdicts, 'line');
      times.push((performance.now() - start) / 1000);
      if (!verdict.includes('dbt-file-stale')) throw new Error(`the watch missed the edit: ${verdict}`);
    }
    const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${watch.pid}/status`, 'utf8'));
    return { seconds: median(times), peakMegabytes: Number(peak?.[1]) / 1024 };
  } finally {
    watch.kill();
  }
}

export async function rows(bench: Bench): Promise<void> {
  for (const size of [1000, 10_000]) {
    const repo = bench.copyOfRepo(size, `watched-${size}`);
    letFilesSettle();
    const against = validateJob(bench, size);
    const [uncached] = measure([against], 1) as [Measurement];
    const label = `\`dpb validate --watch\`, ${productsLabel(size)}, from a save to the verdict`;
    const ours = await measureWatch(repo, size / 2);
    bench.compare({ work: { label }, against, reach: { timesFaster: 50 } }, ours, uncached);
  }
}
