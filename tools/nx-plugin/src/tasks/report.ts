import { countProblems, formatProblem, type Problem } from '#core';

export interface TaskResult {
  readonly success: boolean;
  /** Nx shows it for a failed task, and mostly hides it for a successful one. */
  readonly output: string;
  /** What the user must see although the task succeeded. */
  readonly notice?: string;
}

export function succeeded(output: string): TaskResult {
  return { success: true, output: `${output}\n` };
}

export function failed(output: string): TaskResult {
  return { success: false, output: `${output}\n` };
}

export function listProblems(problems: readonly Problem[]): string {
  const annotations = [] as string[];
  return [...problems.map((found) => formatProblem(found)), ...annotations].join('\n');
}

export function failedWith(problems: readonly Problem[]): TaskResult {
  return failed(`${listProblems(problems)}\n\n${countProblems(problems)}`);
}
