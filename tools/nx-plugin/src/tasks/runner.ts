import type { ExecutorContext } from '@nx/devkit';
import {
  type FileChanges,
  inReportOrder,
  isError,
  messageOf,
  sharedFiles,
  staleSharedFiles,
  writeChanges,
} from '#core';
import { limitInlining } from '#workspace';
import { CATALOG_DIR } from '../hashing/outputs.js';
import { contractsDigest } from '../hashing/sources.js';
import { trackedAndMatched } from '../hashing/tracked.js';
import { Platform } from '../platform.js';
import { ignoredFileProblems } from './ignored-files.js';
import { failed, Reporter, succeeded, type TaskResult } from './report.js';
import type { TaskOptions } from './work.js';

const CHANGED = failed(
  'files that this task reads changed after Nx had hashed it, so its result must not be cached; run it again, or `nx reset` if that does not help',
);

/** Runs the tasks of one process. */
export class Runner {
  private readonly platforms = new Map<string, Platform>();
  private readonly reporter = new Reporter();

  constructor(private readonly context: ExecutorContext) {
    limitInlining();
  }

  /** Never rejects: in a batch, that would fail every other task too. */
  async run(taskId: string, options: TaskOptions): Promise<TaskResult> {
    if (options.fault) return failed(options.fault);
    try {
      const platform = this.open(options.platform, options.environment);
      if (options.work === 'aggregate') return await this.aggregate(platform, options);
      if (options.work === 'validate') return this.validate(platform, options, taskId);
      if (options.work === 'catalog') return this.catalog(platform);
      return this.generate(platform, options);
    } catch (cause) {
      return failed(process.env.DPB_DEBUG && cause instanceof Error ? String(cause.stack) : messageOf(cause));
    }
  }

  close(): void {
    for (const { workspace } of this.platforms.values()) workspace.save();
  }

  private open(dir = '.', environment = ''): Platform {
    const key = JSON.stringify([dir, environment]);
    const platform = this.platforms.get(key) ?? new Platform(this.context.root, dir, environment);
    this.platforms.set(key, platform);
    return platform;
  }

  private changedSinceHashed({ platform, product, contracts }: TaskOptions): boolean {
    if (product === undefined || contracts === undefined || process.env.NX_SKIP_NX_CACHE === 'true') return false;
    const { repo, dir } = this.open(platform);
    return contractsDigest(repo, dir, product) !== contracts;
  }

  private validate(platform: Platform, options: TaskOptions, taskId: string): TaskResult {
    // A warning would be hidden with the rest of a successful task's output, so it is left to the aggregate.
    const errors = platform.workspace
      .snapshot()
      .productProblems(options.product ?? '')
      .filter(isError);
    if (errors.length > 0) return this.reporter.report(platform, errors);
    const followsWriter = (this.context.taskGraph?.dependencies[taskId]?.length ?? 0) > 0;
    return !followsWriter && this.changedSinceHashed(options) ? CHANGED : succeeded(`${options.product} is valid`);
  }

  private async aggregate(platform: Platform, { strict }: TaskOptions): Promise<TaskResult> {
    // git lists them while the rules run.
    const suspects = trackedAndMatched(platform.workspaceRoot);
    const ofRules = platform.workspace.snapshot().problems();
    const problems = inReportOrder([...ofRules, ...ignoredFileProblems(platform, await suspects)]);
    if (problems.length > 0) return this.reporter.report(platform, problems, strict);
    return succeeded('the products agree with each other');
  }

  private catalog(platform: Platform): TaskResult {
    platform.workspace.snapshot().writeCatalog();
    return succeeded(`wrote ${platform.pathOf(CATALOG_DIR)}`);
  }

  private generate(platform: Platform, options: TaskOptions): TaskResult {
    const { work, product, environment, outputDir } = options;
    const snapshot = platform.workspace.snapshot();
    const { repo } = snapshot;
    const folders = product === undefined ? [] : [product];
    const blockers = snapshot.blockers(folders);
    if (blockers.length > 0) return this.reporter.report(platform, blockers);
    if (work === 'generate-dbt') return this.write(platform, snapshot.committed());

    const isAsDeclared = outputDir === undefined || outputDir === platform.pathOf(repo.root.outputDir.value);
    if (!isAsDeclared || (environment && repo.root.environment === undefined))
      return failed(
        'the options do not fit the root file; choose an environment with --configuration, or run it again',
      );
    if (this.changedSinceHashed(options)) return CHANGED;
    if (work === 'generate') return this.write(platform, { write: snapshot.pipelines(folders), remove: [] }, false);
    return this.write(platform, { write: sharedFiles(repo), remove: staleSharedFiles(repo) });
  }

  private write({ rootDir, workspace }: Platform, changes: FileChanges, isReadByRules = true): TaskResult {
    const { written, removed } = writeChanges(rootDir, changes);
    const lines = [...written.map((file) => `wrote ${file}`), ...removed.map((file) => `removed ${file}`)];
    if (isReadByRules && lines.length > 0) workspace.changed([...written, ...removed]);
    return succeeded(lines.join('\n') || 'up to date');
  }
}
