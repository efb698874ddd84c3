import { spawnSync } from 'node:child_process';
import { DPB } from '../../scripts/project.js';
import { TELEMETRY_OFF } from '../../scripts/telemetry.js';

/** A process to time. */
export interface Job {
  readonly label: string;
  readonly command: readonly [string, ...string[]];
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  /** Any other exit code stops the benchmark: the time of a failure says nothing. Default: 0. */
  readonly exitCode?: number;
  /** Text that its output must hold, where the exit code alone does not show that it did the work. */
  readonly prints?: string;
  /** Runs before each run, untimed. */
  prepare?(): void;
}

export function dpbJob(label: string, cwd: string, ...args: string[]): Job {
  return { label, cwd, command: [process.execPath, DPB, ...args] };
}

export interface Measurement {
  /** The median of the runs. */
  readonly seconds: number;
  /** Of its largest process; a daemon that outlives it is not counted. */
  readonly peakMegabytes: number;
}

// Node cannot ask for a child's peak memory. Linux counts it in KiB, macOS in bytes.
const MEASURE = `
import json, resource, subprocess, sys, time
start = time.perf_counter()
done = subprocess.run(sys.argv[1:], stdout=sys.stderr)
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps({"seconds": seconds, "peakMegabytes": peak}))
sys.exit(done.returncode)
`;

function run(job: Job, [program, ...args]: Job['command']): string {
  job.prepare?.();
  // Extra certificates slow every start of Node, which would flatter each ratio.
  const env = { ...process.env, ...TELEMETRY_OFF, NODE_EXTRA_CA_CERTS: undefined, ...job.env };
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd: job.cwd, env, maxBuffer: 2 ** 30 });
  const printed = job.prints === undefined || stdout?.includes(job.prints) || stderr?.includes(job.prints);
  if (status === (job.exitCode ?? 0) && printed) return stdout.toString();
  throw new Error(`${job.label} exited with ${status}: ${error?.message ?? `${stdout}${stderr}`.slice(-3000)}`);
}

export function runOnce(job: Job): void {
  run(job, job.command);
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[Math.floor((sorted.length - 1) / 2)] ?? 0) + (sorted[Math.floor(sorted.length / 2)] ?? 0)) / 2;
}

function measureOnce(job: Job): Measurement {
  return JSON.parse(run(job, ['python3', '-c', MEASURE, ...job.command]));
}

/** Runs the jobs in turn, so that a slow spell of the machine hits all alike. Of several rounds, a first one is not counted. */
export function measure(jobs: readonly Job[], rounds: number): Measurement[] {
  if (rounds > 1) jobs.forEach(runOnce);
  const counted = Math.min(rounds, Number(process.env.DPB_BENCH_ROUNDS ?? rounds));
  const results = Array.from({ length: counted }, () => jobs.map(measureOnce));
  return jobs.map((_job, index) => {
    const own = results.flatMap((round) => round[index] ?? []);
    return {
      seconds: median(own.map(({ seconds }) => seconds)),
      peakMegabytes: Math.max(...own.map(({ peakMegabytes }) => peakMegabytes)),
    };
  });
}
