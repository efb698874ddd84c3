import { findRoot, type Repo } from '#core';
import { openRepo } from '#integrations';

/** The repo that the working directory is in. */
export function openHere(): { rootDir: string; repo: Repo } {
  const rootDir = findRoot(process.cwd());
  return { rootDir, repo: openRepo(rootDir) };
}
