import type { ExecutorContext } from '@nx/devkit';
import {
  committedChanges,
  generationBlockers,
  inReportOrder,
  messageOf,
  pipelineFiles,
  validateAggregate,
  validateProduct,
  writeChanges,
} from '#core';
import { fingerprintOf } from '../cache/fingerprints.js';
import { compareWithMarker } from '../cache/markers.js';
import { openSession, type Session } from '../memory/session.js';
import { failed, PRODUCTS_AGREE, productIsValid, reported, succeeded, type TaskResult } from './report.js';
import { foldersWithTasks, skipsCache, worksOfRun } from './run.js';
import type { CachedWork, TaskOptions } from './work.js';

const MISMATCHES = {
  changed:
    'files that this task reads changed after Nx had hashed it, so its result must not be cached; run it again, or `nx reset` if that does not help',
  'never-marked':
    'the plugin did not prepare this run; list "datapatchbay/nx" in nx.json, and start the task with `nx`',
};

/** Runs the tasks of one process, on one look at the repo for as long as none of them changes it. */
export class Runner {
  private open: Session | undefined;

  constructor(private readonly context: ExecutorContext) {}

  /** Never throws: in a batch, that would fail every other task too. */
  run(taskId: string, options: TaskOptions): TaskResult {
    try {
      switch (options.work) {
        case 'validate':
          return this.validate(taskId, options.product);
        case 'generate':
          return this.generate(options.product);
        case 'generate-dbt':
          return this.generateCommitted();
        case 'aggregate':
          return this.aggregate(options.strict ?? false);
      }
    } catch (cause) {
      return failed(process.env.DPB_DEBUG && cause instanceof Error ? String(cause.stack) : messageOf(cause));
    }
  }

  close(): void {
    this.open?.save();
    this.open = undefined;
  }

  private get session(): Session {
    this.open ??= openSession(this.context.root, { afresh: skipsCache() });
    return this.open;
  }

  private mismatch(work: CachedWork, folder: string): TaskResult | undefined {
    if (skipsCache()) return undefined;
    const comparison = compareWithMarker(this.context.root, work, folder, fingerprintOf(this.session, work, folder));
    return comparison === 'same' || comparison === 'left-unmarked' ? undefined : failed(MISMATCHES[comparison]);
  }

  /** Whether another task of this run may rightly have changed what this one reads. */
  private followsWriter(taskId: string): boolean {
    return (
      (this.context.taskGraph?.dependencies[taskId]?.length ?? 0) > 0 ||
      worksOfRun(this.context).includes('generate-dbt')
    );
  }

  private validate(taskId: string, folder: string): TaskResult {
    const problems = validateProduct(this.session.repo, folder);
    if (problems.length > 0) return reported(this.context.root, problems);
    const mismatch = this.mismatch('validate', folder);
    // A success does no harm in the cache: had the task been hashed as failing, that hash would never come again.
    return mismatch && !this.followsWriter(taskId) ? mismatch : productIsValid(folder);
  }

  private generate(folder: string): TaskResult {
    const { repo } = this.session;
    const blockers = generationBlockers(repo, [folder]);
    if (blockers.length > 0) return reported(this.context.root, blockers);
    const mismatch = this.mismatch('generate', folder);
    if (mismatch) return mismatch;
    const write = pipelineFiles(repo, [folder]);
    writeChanges(this.context.root, { write, remove: [] });
    return succeeded(write.map(({ path }) => `generated ${path}`).join('\n'));
  }

  private generateCommitted(): TaskResult {
    const { repo } = this.session;
    const blockers = generationBlockers(repo, []);
    if (blockers.length > 0) return reported(this.context.root, blockers);
    const { written, removed } = writeChanges(this.context.root, committedChanges(repo));
    const lines = [...written.map((file) => `wrote ${file}`), ...removed.map((file) => `removed ${file}`)];
    if (lines.length === 0) return succeeded('the dbt files are up to date');
    this.close();
    return succeeded(lines.join('\n'));
  }

  private aggregate(strict: boolean): TaskResult {
    const { repo } = this.session;
    const withTasks = new Set(foldersWithTasks(this.context));
    const ofUnseen = repo.folders.flatMap((folder) => (withTasks.has(folder) ? [] : validateProduct(repo, folder)));
    const problems = inReportOrder([...validateAggregate(repo), ...ofUnseen]);
    return problems.length === 0 ? PRODUCTS_AGREE : reported(this.context.root, problems, strict);
  }
}
