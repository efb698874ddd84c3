import {
  findRoot,
  type GenerateOptions,
  type GenerationReport,
  generateRepo,
  generationReportOf,
  type Report,
  reportOf,
  selectFolders,
  validateRepo,
} from '#core';
import { openRepo } from '#integrations';

export interface ValidateOptions {
  /** Folders or bare names; all products if left out. */
  readonly products?: readonly string[] | undefined;
  /** Whether a warning makes `ok` false. */
  readonly strict?: boolean | undefined;
}

/** What `dpb validate --json` prints for the repo that `folder` is in. Throws a `DpbError` where `dpb` exits 2. */
export function validate(folder: string, { products, strict }: ValidateOptions = {}): Report {
  const repo = openRepo(findRoot(folder));
  const folders = selectFolders(repo, products);
  return reportOf(validateRepo(repo, folders), (folders ?? repo.folders).length, strict);
}

/** Does what `dpb generate` does, and gives what it prints with `--json`. Throws a `DpbError` where `dpb` exits 2. */
export function generate(folder: string, options: GenerateOptions = {}): GenerationReport {
  const rootDir = findRoot(folder);
  const repo = openRepo(rootDir);
  return generationReportOf(
    generateRepo(rootDir, repo, { ...options, products: selectFolders(repo, options.products) }),
  );
}
