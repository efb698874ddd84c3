import { posix } from 'node:path';
import { formatProblem, groupBy, joinPath, type Problem, problem, unique } from '#core';
import { NX_IGNORED } from '#workspace';
import { IgnoreFiles } from '../hashing/ignore-files.js';
import { Platform } from '../platform.js';

/** What the verdict rests on. Of build code and handlers, the rules ask only whether their folders list them. */
function filesUsed({ workspace, repo }: Platform): string[] {
  const { files, folders } = workspace.pathsRead();
  const listed = folders.flatMap((folder) => (repo.files.list(folder) ?? []).map(({ name }) => joinPath(folder, name)));
  return [...files, ...listed.filter((file) => file.endsWith('.py'))];
}

/** `nx affected` drops a change to a file that Nx ignores, so nothing would check it. Ask after the rules have run. */
export function ignoredFileProblems(platform: Platform, suspects: Set<string>): Problem[] {
  const { repo, dir } = platform;
  if (suspects.size === 0) return [];
  const read = unique(filesUsed(platform).map(platform.realPathOf));
  const ignoreFiles = new IgnoreFiles(repo.files, dir);
  const hidden = read.filter((file) => suspects.has(file) && ignoreFiles.lineHiding(file)).toSorted();
  const byLine = groupBy(hidden, (file) => JSON.stringify(ignoreFiles.lineHiding(file)));
  return [...byLine.values()].flatMap(([first = '', ...others]): Problem[] => {
    const at = ignoreFiles.lineHiding(first);
    if (at === undefined) return [];
    const files = others.length > 0 ? `${first} and ${others.length} more` : first;
    const cause = `"${at.pattern}" hides ${files} from Nx, so \`nx affected\` would miss a change that git tracks and the rules read`;
    const fix = 'narrow the pattern, or take the file out of git';
    const file = posix.relative(`/${dir}`, `/${at.file}`);
    return [problem(NX_IGNORED, { file, line: at.line, column: 1 }, cause, fix)];
  });
}

/** For a command that may select no task, and so no aggregate. */
export function ignoredFilesIn(workspaceRoot: string, dir: string, suspects: Set<string>): string[] {
  const platform = new Platform(workspaceRoot, dir);
  platform.workspace.snapshot().problems();
  platform.workspace.save();
  return ignoredFileProblems(platform, suspects).map((found) =>
    formatProblem({ ...found, file: platform.pathOf(found.file) }),
  );
}
