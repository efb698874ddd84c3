import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_ROOT } from '../../scripts/project.js';
import type { Bench } from './bench.js';
import { type Series, scaleChart } from './chart.js';
import { firstRunJob, floorJobs } from './engine-jobs.js';
import { dpbJob, type Measurement, measure } from './measure.js';

const CHART = 'docs/images/scale.svg';
const SIZES = [100, 1000, 10_000];
/** The floor holds the manifest as one string, which that of 10,000 products is too long for. */
const FLOOR_SIZES = [100, 1000, 5000];

function seriesOf(label: string, sizes: readonly number[], measured: readonly (Measurement | undefined)[]): Series {
  return { label, points: sizes.map((products, index) => ({ products, seconds: measured[index]?.seconds ?? 0 })) };
}

export function rows(bench: Bench): void {
  bench.row({
    work: dpbJob('`dpb validate`, the example', PROJECT_ROOT, 'validate', '--strict'),
    against: { label: '`node -e 0`', cwd: PROJECT_ROOT, command: [process.execPath, '-e', '0'] },
    reach: { atMost: 4 },
    rounds: 21,
  });
  const [large, medium] = bench.row({
    work: firstRunJob(bench, 10_000),
    against: firstRunJob(bench, 1000),
    reach: { atMost: 12 },
    maxMegabytes: 3000,
    rounds: 1,
  });
  const [small] = measure([firstRunJob(bench, 100)], 5);
  const floors = measure(FLOOR_SIZES.map(floorJobs(bench, 'engine')), 1);
  const series = [
    seriesOf('dpb validate', SIZES, [small, medium, large]),
    seriesOf('only reading and parsing', FLOOR_SIZES, floors),
  ];
  writeFileSync(path.join(PROJECT_ROOT, CHART), scaleChart(series));
}
