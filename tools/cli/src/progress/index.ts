import { type FileSource, findRoot, lazy, liveDiskTree } from '#core';
import { cacheDirOf, limitInlining, openWorkspace, type Snapshot } from '#workspace';
import type { CacheFlags } from '../command.js';
import { isTerminal } from '../formats/colour.js';
import { startSpinner } from './spinner.js';

const SMALL_REPO = { files: 200, bytes: 2 ** 22 };

function noticingBulk(files: Required<FileSource>, onBulk: () => void): FileSource {
  const read = { files: 0, bytes: 0 };
  const count = (bytes: number): void => {
    read.files += 1;
    read.bytes += bytes;
    if (read.files > SMALL_REPO.files || read.bytes > SMALL_REPO.bytes) onBulk();
  };
  return {
    ...files,
    read: (file, maxBytes) => {
      const content = files.read(file, maxBytes);
      count(content?.length ?? 0);
      return content;
    },
    scan: (file, maxBytes, onPiece) =>
      files.scan(file, maxBytes, (piece) => {
        count(piece.length);
        onPiece(piece);
      }),
  };
}

/**
 * Does work, which must print nothing, on the repo that the working directory is in, and shows progress if it is slow.
 * The spinner's thread and V8's settings wait until the repo has turned out to be large, so a small one pays for neither.
 * The cache is used if `flags` are those of a command `withCache`.
 */
export function workOnRepo<T>(
  label: string,
  work: (snapshot: Snapshot) => T,
  flags: CacheFlags & { readonly environment?: string | undefined } = {},
): T {
  const rootDir = findRoot(process.cwd());
  let stop: (() => void) | undefined;
  let working = true;
  const onBulk = lazy(() => {
    limitInlining();
    if (working && isTerminal(process.stderr)) stop = startSpinner(label);
  });
  try {
    const workspace = openWorkspace(rootDir, {
      files: noticingBulk(liveDiskTree(rootDir), onBulk),
      cacheDir: flags.cache ? cacheDirOf(rootDir, flags) : undefined,
      environment: flags.environment,
    });
    const result = work(workspace.snapshot());
    workspace.save();
    return result;
  } finally {
    working = false;
    stop?.();
  }
}
