import type { Catalog } from '#catalog';
import { type DiffOptions, type DiffReport, diffRepo, diffReport } from '#changes';
import {
  findRoot,
  type GenerateOptions,
  type GenerationReport,
  generationReportOf,
  type Report,
  type ValidateOptions,
} from '#core';
import { lineageOf } from '#integrations';
import { type LineageOptions, type LineageReport, lineageReport } from '#lineage';
import { type CatalogOptions, cacheDirOf, openWorkspace, readStatus, type Snapshot } from '#workspace';

/** The library keeps no cache unless one of these asks for it. */
export interface CacheOptions {
  /** Whether to use the cache of `dpb`. */
  readonly cache?: boolean | undefined;
  /** A folder for the cache, absolute or relative to the working directory. */
  readonly cacheDir?: string | undefined;
}

function ask<T>(
  folder: string,
  { cacheDir, cache = !!cacheDir }: CacheOptions,
  question: (snapshot: Snapshot) => T,
): T {
  const rootDir = findRoot(folder);
  const workspace = openWorkspace(rootDir, { cacheDir: cacheDirOf(rootDir, { cache, cacheDir }) });
  const answer = question(workspace.snapshot());
  workspace.save();
  return answer;
}

/** What `dpb validate --json` prints for the repo that `folder` is in. Throws a `DpbError` where `dpb` exits 2. */
export function validate(folder: string, options: ValidateOptions & CacheOptions = {}): Report {
  return ask(folder, options, (snapshot) => snapshot.validate(options).report);
}

/** Does what `dpb generate` does, and gives what it prints with `--json`. Throws a `DpbError` where `dpb` exits 2. */
export function generate(folder: string, options: GenerateOptions & CacheOptions = {}): GenerationReport {
  return ask(folder, options, (snapshot) => generationReportOf(snapshot.generate(options)));
}

/** What `dpb lineage --json` prints. Throws a `DpbError` for a target that does not exist. */
export function lineage(folder: string, options: LineageOptions & CacheOptions = {}): LineageReport {
  return ask(folder, options, ({ repo }) => lineageReport(repo, lineageOf(repo), options));
}

/** What `dpb diff --json` prints. Throws a `DpbError` where git cannot tell the base. */
export function diff(folder: string, options: DiffOptions & CacheOptions = {}): DiffReport {
  return ask(folder, options, ({ rootDir, repo }) => diffReport(diffRepo(rootDir, repo, lineageOf, options)));
}

/** The data of `dpb catalog`, as in `catalog.json`. It writes nothing. */
export function catalog(folder: string, options: Pick<CatalogOptions, 'status'> & CacheOptions = {}): Catalog {
  return ask(folder, options, (snapshot) => snapshot.catalog(readStatus(options.status)));
}
