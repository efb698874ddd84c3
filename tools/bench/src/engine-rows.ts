import path from 'node:path';
import { buildSync } from 'esbuild';
import type { Bench } from './bench.js';
import { dpbJob, type Job, PROJECT_ROOT } from './measure.js';

export function validateJob(bench: Bench, size: number): Job {
  return dpbJob(
    `\`dpb validate\`, ${size.toLocaleString('en')} products`,
    bench.repo(size).dir,
    'validate',
    '--strict',
  );
}

export function floorJob(bench: Bench, size: number): Job {
  const script = path.join(bench.folder(`floor-${size}`), 'floor.cjs');
  const entryPoints = [path.join(PROJECT_ROOT, 'tools/bench/src/floor.ts')];
  buildSync({ entryPoints, outfile: script, bundle: true, platform: 'node' });
  return {
    label: 'reading and parsing the same files',
    cwd: bench.repo(size).dir,
    command: [process.execPath, script],
  };
}

export function rows(bench: Bench): void {
  bench.row({
    work: dpbJob('`dpb validate`, the example', PROJECT_ROOT, 'validate', '--strict'),
    against: { label: '`node -e 0`', cwd: PROJECT_ROOT, command: [process.execPath, '-e', '0'] },
    reach: { atMost: 4 },
    rounds: 21,
  });
  bench.row({ work: validateJob(bench, 1000), against: floorJob(bench, 1000), reach: { atMost: 2 }, rounds: 7 });
}
