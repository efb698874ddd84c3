import { spawnSync } from 'node:child_process';
import path from 'node:path';
import type { ExecutorContext, TaskGraph } from '@nx/devkit';
import { unsafeSetting, unsupportedNx } from './settings.js';
import type { TaskResult } from './tasks/report.js';
import type { TaskOptions, Work } from './tasks/work.js';

const ORDER: readonly Work[] = ['generate-dbt', 'generate-runtime', 'generate', 'catalog', 'validate', 'aggregate'];

function dependenciesOf(batch: TaskGraph, taskId: string): string[] {
  // Nx 23 lists ids, and Nx 24 objects.
  const dependencies: (string | { id: string })[] = batch.dependencies[taskId] ?? [];
  return dependencies.map((task) => (typeof task === 'string' ? task : task.id));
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
  const rank = ([, { work }]: [string, TaskOptions]): number => ORDER.indexOf(work);
  for (const [taskId] of Object.entries(optionsOf).sort((a, b) => rank(a) - rank(b))) add(taskId);
  return ordered;
}

/** A refused task stores no result, and its settings are part of its hash, so none can be a hit either. */
function refusalOf(context: ExecutorContext, projectName = '', targetName = ''): string | undefined {
  const project = context.projectsConfigurations.projects[projectName];
  return unsupportedNx(context.root) ?? (project && unsafeSetting(project, targetName, context.nxJsonConfiguration));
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
  const runner = new (await import('./engine.js')).Runner(context);
  const failures = new Set<string>();
  for (const [task, options] of inRunOrder(batch, optionsOf)) {
    const startTime = Date.now();
    const { project, target } = batch.tasks[task]?.target ?? {};
    // In a batch, Nx leaves it to the executor to hold back a task whose dependency failed.
    const blocker = dependenciesOf(batch, task).find((id) => failures.has(id));
    const refusal = blocker ? `not run: ${blocker} failed` : refusalOf(context, project, target);
    const { success, output, notice }: TaskResult = refusal
      ? { success: false, output: `${refusal}\n` }
      : await runner.run(task, options);
    if (!success) failures.add(task);
    if (notice) process.stdout.write(notice);
    yield { task, result: { success, terminalOutput: output, startTime, endTime: Date.now() } };
  }
  runner.close();
}

function isRefused(context: ExecutorContext): boolean {
  const refusal = refusalOf(context, context.projectName, context.targetName);
  if (refusal) console.error(refusal);
  return refusal !== undefined;
}

export async function runTask(options: TaskOptions, context: ExecutorContext): Promise<{ success: boolean }> {
  if (isRefused(context)) return { success: false };
  const runner = new (await import('./engine.js')).Runner(context);
  const taskId = [context.projectName, context.targetName, context.configurationName].filter(Boolean).join(':');
  const { success, output, notice = '' } = await runner.run(taskId, options);
  runner.close();
  await new Promise((written) => process.stdout.write(notice + output, written));
  return { success };
}

interface DpbOptions {
  readonly commands: readonly (readonly string[])[];
  readonly platform?: string;
  readonly __unparsed__?: readonly string[];
}

export async function runDpb(options: DpbOptions, context: ExecutorContext): Promise<{ success: boolean }> {
  if (isRefused(context)) return { success: false };
  const cwd = path.join(context.root, options.platform ?? '.');
  const { DPB_NX_BASE, NX_BASE } = process.env;
  const env = { ...process.env, NX_BASE: DPB_NX_BASE || NX_BASE || context.nxJsonConfiguration.defaultBase };
  const statuses = options.commands.map((command) => {
    const args = [path.join(__dirname, 'dpb.js'), ...command, ...(options.__unparsed__ ?? [])];
    return spawnSync(process.execPath, args, { cwd, env, stdio: 'inherit' }).status;
  });
  return { success: statuses.every((status) => status === 0) };
}
