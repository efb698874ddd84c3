import {
  findRoot,
  type GenerateOptions,
  type GenerationReport,
  generateRepo,
  generationReportOf,
  type Report,
  type ValidateOptions,
  validationOf,
} from '#core';
import { openRepo } from '#integrations';

/** What `dpb validate --json` prints for the repo that `folder` is in. Throws a `DpbError` where `dpb` exits 2. */
export function validate(folder: string, options: ValidateOptions = {}): Report {
  return validationOf(openRepo(findRoot(folder)), options).report;
}

/** Does what `dpb generate` does, and gives what it prints with `--json`. Throws a `DpbError` where `dpb` exits 2. */
export function generate(folder: string, options: GenerateOptions = {}): GenerationReport {
  const rootDir = findRoot(folder);
  return generationReportOf(generateRepo(rootDir, openRepo(rootDir), options));
}
