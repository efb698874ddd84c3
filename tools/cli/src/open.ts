import { findRoot, type Repo } from '#core';
import { openWorkspace } from '#workspace';

/** The repo that the working directory is in, without a cache. */
export function openHere(): { rootDir: string; repo: Repo } {
  return openWorkspace(findRoot(process.cwd()), {}).snapshot();
}
