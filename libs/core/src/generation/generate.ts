import path from 'node:path';
import { committedChanges } from '../compile/generate/committed.js';
import { type OutputFolder, orphanedPipelines, pipelineFiles } from '../compile/generate/pipelines.js';
import { sharedFiles, staleSharedFiles } from '../compile/generate/shared.js';
import { realLocation, writeChanges } from '../compile/generate/writer.js';
import type { Repo } from '../model/repo.js';
import { selectFolders } from '../model/select.js';
import { toPosix } from '../syntax/files/paths.js';
import type { Problem } from '../syntax/problems/problem.js';
import { type ReportedProblem, reportOf } from '../syntax/problems/report.js';
import { generationBlockers } from './blockers.js';

export interface GenerateOptions {
  /** Folders or bare names; all products if left out. */
  readonly products?: readonly string[] | undefined;
  /** A folder for the pipelines instead of `output_dir`, absolute or relative to the working directory. */
  readonly output?: string | undefined;
  /** Also delete the pipelines of products that are gone. */
  readonly prune?: boolean | undefined;
  /** Write nothing; only tell what would change. */
  readonly check?: boolean | undefined;
}

/** Paths are relative to the repo's root. */
export interface Generation {
  /** False if it was blocked, or if `check` found something to change. */
  readonly ok: boolean;
  /** The errors that stopped it. If there are any, nothing was written and the lists below are empty. */
  readonly blockers: readonly Problem[];
  readonly outputDir: string;
  /** The pipelines, what they share in the output folder, and the files that are kept in git; changed or not. */
  readonly files: readonly string[];
  readonly runtime: readonly string[];
  readonly committed: readonly string[];
  /** Those of all three that differed from the disk. */
  readonly changed: readonly string[];
  readonly removed: readonly string[];
}

/** The folder that a user names with `--output`, absolute or relative to the working directory. */
export function chosenOutput(rootDir: string, output: string): OutputFolder {
  const between = (from: string, to: string): string => toPosix(path.relative(from, to)) || '.';
  const [root, folder] = [realLocation(rootDir), realLocation(path.resolve(output))];
  return { dir: between(root, folder), pathToRoot: between(folder, root) };
}

/** Validates, renders everything in memory, and only then writes. */
export function generateRepo(rootDir: string, repo: Repo, options: GenerateOptions = {}): Generation {
  const folders = selectFolders(repo, options.products);
  const output = options.output === undefined ? undefined : chosenOutput(rootDir, options.output);
  const outputDir = output?.dir ?? repo.root.outputDir.value;
  const blockers = generationBlockers(repo, folders);
  if (blockers.length > 0)
    return { ok: false, blockers, outputDir, files: [], runtime: [], committed: [], changed: [], removed: [] };

  const pipelines = pipelineFiles(repo, folders, output);
  const shared = sharedFiles(repo, output);
  const committed = committedChanges(repo, folders);
  const pruned = options.prune ? orphanedPipelines(repo, outputDir).map(({ file }) => file) : [];
  const { written, removed } = writeChanges(
    realLocation(rootDir),
    {
      write: [...committed.write, ...shared, ...pipelines],
      remove: [...committed.remove, ...staleSharedFiles(repo, output), ...pruned],
    },
    { check: options.check, alsoInside: options.output },
  );
  const pathsOf = (files: typeof committed.write): string[] => files.map((file) => file.path);
  return {
    ok: !options.check || written.length + removed.length === 0,
    blockers,
    outputDir,
    files: pathsOf(pipelines),
    runtime: pathsOf(shared),
    committed: pathsOf(committed.write),
    changed: written,
    removed,
  };
}

/** What `dpb generate --json` prints. */
export interface GenerationReport extends Omit<Generation, 'blockers' | 'outputDir'> {
  readonly output_dir: string;
  readonly problems: readonly ReportedProblem[];
}

export function generationReportOf({ ok, blockers, outputDir, ...lists }: Generation): GenerationReport {
  return { ok, output_dir: outputDir, ...lists, problems: reportOf(blockers, 0).problems };
}
