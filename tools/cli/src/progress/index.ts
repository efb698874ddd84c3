import { diskTree, type FileTree, findRoot, type Repo } from '#core';
import { openRepo } from '#integrations';
import { isTerminal } from '../formats/colour.js';
import { startSpinner } from './spinner.js';

const SMALL_REPO = { files: 200, bytes: 2 ** 22 };

function noticingBulk(files: FileTree, onBulk: () => void): FileTree {
  const read = { files: 0, bytes: 0 };
  return {
    ...files,
    read: (file, maxBytes) => {
      const content = files.read(file, maxBytes);
      read.files += 1;
      read.bytes += content?.length ?? 0;
      if (read.files > SMALL_REPO.files || read.bytes > SMALL_REPO.bytes) onBulk();
      return content;
    },
  };
}

/**
 * Does work, which must print nothing, on the repo that the working directory is in, and shows progress if it is slow.
 * The spinner's thread only starts once the repo has turned out to be large, so that a small one does not pay for it.
 */
export function workOnRepo<T>(label: string, work: (repo: Repo, rootDir: string) => T): T {
  const rootDir = findRoot(process.cwd());
  let stop: (() => void) | undefined;
  let working = true;
  const start = (): void => {
    if (working) stop ??= startSpinner(label);
  };
  const files = diskTree(rootDir);
  try {
    return work(openRepo(rootDir, isTerminal(process.stderr) ? noticingBulk(files, start) : files), rootDir);
  } finally {
    working = false;
    stop?.();
  }
}
