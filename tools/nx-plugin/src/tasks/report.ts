import { countProblems, formatProblem, isError, type Problem } from '#core';
import { githubAnnotations } from '#workspace';
import type { Platform } from '../platform.js';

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

/** Prints each problem once, however many tasks of a batch meet it. */
export class Reporter {
  private readonly printed = new Set<string>();

  /** A failure where there is an error, or where `strict` counts warnings too. */
  report(platform: Platform, problems: readonly Problem[], strict = false): TaskResult {
    const lineOf = (problem: Problem): string => formatProblem({ ...problem, file: platform.pathOf(problem.file) });
    const news = problems.filter((problem) => !this.printed.has(lineOf(problem)));
    for (const problem of news) this.printed.add(lineOf(problem));
    const annotations = process.env.GITHUB_ACTIONS ? githubAnnotations(news, platform.rootDir) : '';
    const list = news.map((problem) => `${lineOf(problem)}\n`).join('') + annotations;
    const elsewhere = problems.length - news.length;
    const count = countProblems(problems) + (elsewhere > 0 ? ` (${elsewhere} shown by other tasks)` : '');
    return strict || problems.some(isError) ? failed(list + count) : { ...succeeded(count), notice: list };
  }
}
