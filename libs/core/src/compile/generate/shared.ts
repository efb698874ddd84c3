import type { GeneratedFile } from '../../model/plugin/executor.js';
import type { Repo } from '../../model/repo.js';
import { joinPath } from '../../syntax/files/paths.js';
import { walkFiles } from '../../syntax/files/walk.js';
import { MONITOR_FILE, monitorFiles } from './monitor.js';
import { configuredOutput, sourceOf } from './pipelines.js';
import { RUNTIME_FOLDER, runtimeFiles } from './runtime.js';

/** The files of the output folder that belong to no product. Every `generate` writes them. */
export function sharedFiles(repo: Repo, output = configuredOutput(repo)): GeneratedFile[] {
  return [...runtimeFiles(output.dir), ...monitorFiles(repo, output.dir)];
}

/** The shared files that another release, or other settings, left behind. */
export function staleSharedFiles(repo: Repo, output = configuredOutput(repo)): string[] {
  const wanted = new Set(sharedFiles(repo, output).map(({ path }) => path));
  const present = [...walkFiles(repo.files, joinPath(output.dir, RUNTIME_FOLDER)), joinPath(output.dir, MONITOR_FILE)];
  return present.filter((file) => !wanted.has(file) && sourceOf(repo.files, file) !== undefined);
}
