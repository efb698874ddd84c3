import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT } from '../../scripts/project.js';
import type { Bench } from './bench.js';
import { type Series, scaleChart } from './chart.js';
import { dpbJob, type Job, type Measurement, measure } from './measure.js';

const CHART = 'docs/images/scale.svg';

export function validateJob(bench: Bench, size: number): Job {
  return dpbJob(
    `\`dpb validate\`, ${size.toLocaleString('en')} products`,
    bench.repo(size).dir,
    'validate',
    '--strict',
  );
}

function floorJobs(bench: Bench): (size: number) => Job {
  const script = path.join(bench.folder('floor'), 'floor.cjs');
  const entryPoints = [path.join(PROJECT_ROOT, 'tools/bench/src/floor.ts')];
  buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node' });
  const label = 'reading and parsing the same files';
  return (size) => ({ label, cwd: bench.repo(size).dir, command: [process.execPath, script] });
}

function seriesOf(label: string, measured: readonly (Measurement | undefined)[]): Series {
  return {
    label,
    points: measured.map((found, index) => ({ products: 100 * 10 ** index, seconds: found?.seconds ?? 0 })),
  };
}

export function rows(bench: Bench): void {
  bench.row({
    work: dpbJob('`dpb validate`, the example', PROJECT_ROOT, 'validate', '--strict'),
    against: { label: '`node -e 0`', cwd: PROJECT_ROOT, command: [process.execPath, '-e', '0'] },
    reach: { atMost: 4 },
    rounds: 21,
  });
  const floorJob = floorJobs(bench);
  const [small, smallFloor] = measure([validateJob(bench, 100), floorJob(100)], 5);
  const [medium, mediumFloor] = bench.row({
    work: validateJob(bench, 1000),
    against: floorJob(1000),
    reach: { atMost: 2 },
  });
  const [large] = bench.row({
    work: validateJob(bench, 10_000),
    against: validateJob(bench, 1000),
    reach: { atMost: 12 },
    maxMegabytes: 3000,
    rounds: 3,
  });
  const [largeFloor] = measure([floorJob(10_000)], 1);
  const series = [
    seriesOf('dpb validate', [small, medium, large]),
    seriesOf('only reading and parsing', [smallFloor, mediumFloor, largeFloor]),
  ];
  writeFileSync(path.join(PROJECT_ROOT, CHART), scaleChart(series));
}
