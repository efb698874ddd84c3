import { posix } from 'node:path';
import { contextOf } from '../../model/context.js';
import type { GeneratedFile } from '../../model/plugin/executor.js';
import { isNamed } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import { DpbError } from '../../syntax/error.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { PRODUCT_FILES } from '../../syntax/files/names.js';
import { joinPath } from '../../syntax/files/paths.js';
import { visibleEntries } from '../../syntax/files/walk.js';
import { renderPipeline } from '../plan/pipeline.js';
import { generatedFrom } from './header.js';

/** Where pipelines go, relative to the repo's root, and the way back from there. */
export interface OutputFolder {
  readonly dir: string;
  readonly pathToRoot: string;
}

const LARGEST_PIPELINE = 64 * 2 ** 20;

export function pipelinePath(outputDir: string, folder: string): string {
  return joinPath(outputDir, `${folder}.py`);
}

export function configuredOutput({ root, files }: Repo): OutputFolder {
  const dir = root.outputDir.value;
  const realOf = (folder: string): string =>
    files.resolve(folder) ?? posix.join(realOf(posix.dirname(folder)), posix.basename(folder));
  return { dir, pathToRoot: posix.relative(`/${realOf(dir)}`, '/') || '.' };
}

/** The orchestrator files of these products, or of all. Only for products that nothing blocks. */
export function pipelineFiles(repo: Repo, folders = repo.folders, output = configuredOutput(repo)): GeneratedFile[] {
  return folders.flatMap((folder) => {
    const product = repo.product(folder);
    if (product === undefined || !isNamed(product)) return [];
    const text = renderPipeline(contextOf(repo, product), repo, output.pathToRoot);
    return [{ path: pipelinePath(output.dir, folder), text }];
  });
}

/** What a file's header says that it was generated from. */
export function sourceOf(files: FileTree, file: string): string | undefined {
  try {
    const content = files.read(file, LARGEST_PIPELINE);
    return Buffer.isBuffer(content) ? generatedFrom(content) : undefined;
  } catch (cause) {
    // Other tools share this folder, and may keep their files to themselves.
    if (cause instanceof DpbError) return undefined;
    throw cause;
  }
}

/** The files in an output folder that were generated from a product that is gone. */
export function orphanedPipelines(repo: Repo, outputDir: string): { file: string; source: string }[] {
  const folders = new Set(repo.folders);
  return visibleEntries(repo.files, outputDir).flatMap(({ name, kind }) => {
    if (kind !== 'file' || folders.has(name.replace(/\.py$/, ''))) return [];
    const file = joinPath(outputDir, name);
    const source = sourceOf(repo.files, file);
    if (source === undefined || !PRODUCT_FILES.some((spelling) => source.endsWith(`/${spelling}`))) return [];
    const stillThere = repo.files.list(posix.dirname(source))?.some((entry) => PRODUCT_FILES.includes(entry.name));
    return stillThere ? [] : [{ file, source }];
  });
}
