import { countProblems, formatProblem, isError, type Problem } from '#core';
import { githubAnnotations } from '../../../cli/src/formats/github.js';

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

export function productIsValid(folder: string): TaskResult {
  return succeeded(`${folder} is valid`);
}

export const PRODUCTS_AGREE = succeeded('the products agree with each other');

export function failed(output: string): TaskResult {
  return { success: false, output: `${output}\n` };
}

/** A failure where there is an error, or where `strict` counts warnings too. */
export function reported(rootDir: string, problems: readonly Problem[], strict = false): TaskResult {
  const annotations = process.env.GITHUB_ACTIONS ? githubAnnotations(problems, rootDir) : '';
  const list = `${problems.map(formatProblem).join('\n')}\n${annotations}`;
  const count = countProblems(problems);
  return strict || problems.some(isError) ? failed(`${list}\n${count}`) : { ...succeeded(count), notice: list };
}
