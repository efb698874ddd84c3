import type { Repo } from '../model/repo.js';
import { selectFolders } from '../model/select.js';
import type { Problem } from '../syntax/problems/problem.js';
import { type Report, reportOf } from '../syntax/problems/report.js';
import { validateRepo } from './validate.js';

export interface ValidateOptions {
  /** Folders or bare names; all products if left out. */
  readonly products?: readonly string[] | undefined;
  /** Whether a warning makes `ok` false. */
  readonly strict?: boolean | undefined;
}

export interface Validation {
  readonly problems: readonly Problem[];
  readonly report: Report;
}

/** Checks the products that a user names, and gives the verdict. */
export function validationOf(repo: Repo, { products, strict }: ValidateOptions): Validation {
  const folders = selectFolders(repo, products);
  const problems = validateRepo(repo, folders);
  return { problems, report: reportOf(problems, (folders ?? repo.folders).length, strict) };
}
