import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest, memoize, type Repo } from '#core';
import { cacheDirOf, openWorkspace, type Workspace } from '#workspace';

/**
 * The cache of `dpb`. Creating it also creates a `.gitignore`, which would stop Nx's daemon in the middle of a command.
 * So it lies among Nx's own data until `dpb` has created it, except in CI, where Nx starts no daemon.
 */
function engineCacheOf(workspaceRoot: string, dir: string): string | undefined {
  const { CI, NX_DAEMON, NX_SKIP_NX_CACHE } = process.env;
  const shared = cacheDirOf(path.join(workspaceRoot, dir), { cache: NX_SKIP_NX_CACHE !== 'true' });
  if (shared === undefined || (CI && NX_DAEMON !== 'true') || existsSync(path.join(shared, '.gitignore')))
    return shared;
  return path.join(workspaceRoot, '.nx/workspace-data/datapatchbay', digest(dir));
}

/** A root file and its products, somewhere in an Nx workspace. */
export class Platform {
  readonly rootDir: string;
  readonly workspace: Workspace;

  constructor(
    readonly workspaceRoot: string,
    /** From the workspace's root. */
    readonly dir: string,
    environment?: string,
  ) {
    this.rootDir = path.join(workspaceRoot, dir);
    const cacheDir = engineCacheOf(workspaceRoot, dir);
    this.workspace = openWorkspace(this.rootDir, { cacheDir, resident: true, environment: environment || undefined });
  }

  get repo(): Repo {
    return this.workspace.snapshot().repo;
  }

  /** A path of the platform, from the workspace's root. */
  pathOf(location: string): string {
    return path.posix.join(this.dir, location);
  }

  /** Nx follows no symlink, so it knows a file only by this path. */
  readonly realPathOf = memoize((location: string) => this.pathOf(this.repo.files.resolve(location) ?? location));
}
