import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { distDir } from './memory/code.js';
import { baseOfRun } from './tasks/base.js';
import { foregoneResults } from './tasks/foregone.js';
import { failed, type TaskResult } from './tasks/report.js';
import type { Runner } from './tasks/runner.js';
import type { TaskOptions } from './tasks/work.js';

const ORDER: readonly TaskOptions['work'][] = ['generate-dbt', 'generate', 'validate', 'aggregate'];

function dependenciesOf(batch: TaskGraph, taskId: string): string[] {
  return (batch.dependencies[taskId] ?? []).map(({ id }) => id);
}

/** Each task after those that it depends on, and otherwise by its kind. */
function inRunOrder(batch: TaskGraph, optionsOf: Record<string, TaskOptions>): Map<string, TaskOptions> {
  const ordered = new Map<string, TaskOptions>();
  const add = (taskId: string): void => {
    const options = optionsOf[taskId];
    if (options === undefined || ordered.has(taskId)) return;
    dependenciesOf(batch, taskId).forEach(add);
    ordered.set(taskId, options);
  };
  for (const work of ORDER) {
    for (const [taskId, options] of Object.entries(optionsOf)) if (options.work === work) add(taskId);
  }
  return ordered;
}

interface LazyRunner extends Pick<Runner, 'close'> {
  run(taskId: string, options: TaskOptions): Promise<TaskResult>;
}

/** Loads the engine only for a task that needs it. */
function lazyRunner(context: ExecutorContext): LazyRunner {
  const foregone = foregoneResults(context);
  let runner: Runner | undefined;
  return {
    async run(taskId, options) {
      const result = foregone(options);
      if (result) return result;
      runner ??= new (await import('./tasks/runner.js')).Runner(context);
      return runner.run(taskId, options);
    },
    close: () => runner?.close(),
  };
}

interface BatchResult {
  readonly task: string;
  readonly result: { success: boolean; terminalOutput: string; startTime: number; endTime: number };
}

export async function* runBatch(
  batch: TaskGraph,
  optionsOf: Record<string, TaskOptions>,
  _overrides: unknown,
  context: ExecutorContext,
): AsyncGenerator<BatchResult> {
  const runner = lazyRunner(context);
  const failures = new Set<string>();
  for (const [task, options] of inRunOrder(batch, optionsOf)) {
    const startTime = Date.now();
    // In a batch, Nx leaves it to the executor to hold back a task whose dependency failed.
    const blocker = dependenciesOf(batch, task).find((id) => failures.has(id));
    const { success, output, notice }: TaskResult = blocker
      ? failed(`not run: ${blocker} failed`)
      : await runner.run(task, options);
    if (!success) failures.add(task);
    if (notice) process.stdout.write(notice);
    yield { task, result: { success, terminalOutput: output, startTime, endTime: Date.now() } };
  }
  runner.close();
}

export async function runTask(options: TaskOptions, context: ExecutorContext): Promise<{ success: boolean }> {
  const runner = lazyRunner(context);
  const taskId = [context.projectName, context.targetName, context.configurationName].filter(Boolean).join(':');
  const { success, output, notice = '' } = await runner.run(taskId, options);
  runner.close();
  await new Promise((written) => process.stdout.write(notice + output, written));
  return { success };
}

interface DpbOptions {
  readonly commands: readonly (readonly string[])[];
  readonly __unparsed__?: readonly string[];
}

export async function runDpb(options: DpbOptions, context: ExecutorContext): Promise<{ success: boolean }> {
  const dpb = path.join(distDir(), 'dpb.js');
  const env = { ...process.env, NX_BASE: baseOfRun(context.nxJsonConfiguration) };
  const statuses = options.commands.map((command) => {
    const args = [dpb, ...command, ...(options.__unparsed__ ?? [])];
    return spawnSync(process.execPath, args, { cwd: context.root, env, stdio: 'inherit' }).status;
  });
  return { success: statuses.every((status) => status === 0) };
}
