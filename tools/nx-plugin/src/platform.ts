import { existsSync } from 'node:fs';
import path from 'node:path';
import { digest, diskTree, type FileTree, joinPath, type Repo } from '#core';
import { cacheDirOf, openWorkspace, type Workspace } from '#workspace';
import { IgnoreFiles } from './hashing/ignore-files.js';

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
  readonly ignoreFiles: IgnoreFiles;

  constructor(
    readonly workspaceRoot: string,
    /** From the workspace's root. */
    readonly dir: string,
    environment?: string,
  ) {
    this.rootDir = path.join(workspaceRoot, dir);
    const cacheDir = engineCacheOf(workspaceRoot, dir);
    this.workspace = openWorkspace(this.rootDir, { cacheDir, resident: true, environment: environment || undefined });
    this.ignoreFiles = new IgnoreFiles(workspaceRoot, (folder) => this.list(folder));
  }

  get repo(): Repo {
    return this.workspace.snapshot().repo;
  }

  /** A folder of the workspace. The engine knows the platform's folders without opening them. */
  private list(folder: string): ReturnType<FileTree['list']> {
    if (this.dir === '.') return this.repo.files.list(folder);
    if (folder.startsWith(`${this.dir}/`)) return this.repo.files.list(folder.slice(this.dir.length + 1));
    return diskTree(this.workspaceRoot).list(folder);
  }

  /** A path of the platform, from the workspace's root. */
  pathOf(location: string): string {
    return path.posix.normalize(joinPath(this.dir, location));
  }

  /** Nx follows no symlink, so it knows a file only by this path. */
  realPathOf(location: string): string {
    return this.pathOf(this.repo.files.resolve(location) ?? location);
  }
}
