import type { ExecutorContext } from '@nx/devkit';
import {
  committedChanges,
  generationBlockers,
  inReportOrder,
  messageOf,
  type Problem,
  pipelineFiles,
  validateAggregate,
  validateProduct,
  writeChanges,
} from '#core';
import { fingerprintOf } from '../cache/fingerprints.js';
import { compareWithMarker } from '../cache/markers.js';
import { productProjects } from '../graph/edges.js';
import { openSession, type Session } from '../memory/session.js';
import { isAllClear } from './all-clear.js';
import { failed, reported, succeeded, type TaskResult } from './report.js';
import type { CachedWork, TaskOptions } from './work.js';

const MISMATCHES = {
  changed: 'files that this task reads changed after Nx had hashed it, so its result must not be cached; run it again',
  'never-marked':
    'the plugin did not prepare this run; list "datapatchbay/nx" in nx.json, and start the task with `nx`',
};

function skipsCache(): boolean {
  return process.env.NX_SKIP_NX_CACHE === 'true';
}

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
    this.open?.close();
    this.open = undefined;
  }

  private get session(): Session {
    this.open ??= openSession(this.context.root, { afresh: skipsCache() });
    return this.open;
  }

  private mismatch(work: CachedWork, folder: string): TaskResult | undefined {
    const comparison = compareWithMarker(this.context.root, work, folder, fingerprintOf(this.session, work, folder));
    return comparison === 'safe' ? undefined : failed(MISMATCHES[comparison]);
  }

  /** The kind of work of each task in this run; `undefined` for one that is not ours. */
  private worksOfRun(): unknown[] {
    const { taskGraph, projectsConfigurations } = this.context;
    return Object.values(taskGraph?.tasks ?? {}).map(
      ({ target: { project, target } }) => projectsConfigurations.projects[project]?.targets?.[target]?.options?.work,
    );
  }

  /** Whether another task of this run may rightly have changed what this one reads. */
  private followsWriter(taskId: string): boolean {
    return (
      (this.context.taskGraph?.dependencies[taskId]?.length ?? 0) > 0 || this.worksOfRun().includes('generate-dbt')
    );
  }

  /** Whether the files are still as the hook saw them, as far as this run's own tasks go. */
  private onlyValidates(): boolean {
    const works = this.worksOfRun();
    return works.length > 0 && works.every((work) => work === 'validate' || work === 'aggregate');
  }

  private validate(taskId: string, folder: string): TaskResult {
    const problems = validateProduct(this.session.repo, folder);
    if (problems.length > 0) return reported(this.context.root, problems);
    const mismatch = this.mismatch('validate', folder);
    // A success does no harm in the cache: had the task been hashed as failing, that hash would never come again.
    return mismatch && !this.followsWriter(taskId) ? mismatch : succeeded(`${folder} is valid`);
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
    const withTask = productProjects(this.context.projectsConfigurations.projects).map(({ folder }) => folder);
    const isSettled = isAllClear(withTask) && this.onlyValidates() && !skipsCache();
    const problems = isSettled ? [] : this.aggregateProblems(new Set(withTask));
    if (problems.length === 0) return succeeded('the products agree with each other');
    return reported(this.context.root, problems, strict);
  }

  private aggregateProblems(withTask: ReadonlySet<string>): Problem[] {
    const { repo } = this.session;
    // A product that git ignores, or whose folder is a symlink, has no project and so no task of its own.
    const unseen = repo.folders.filter((folder) => !withTask.has(folder));
    return inReportOrder([...validateAggregate(repo), ...unseen.flatMap((folder) => validateProduct(repo, folder))]);
  }
}
