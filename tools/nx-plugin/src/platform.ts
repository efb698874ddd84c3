import path from 'node:path';
import { joinPath, type Repo } from '#core';
import { cacheDirOf, openWorkspace, type Workspace } from '#workspace';
import { IgnoreFiles } from './hashing/ignore-files.js';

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
    const cacheDir = cacheDirOf(this.rootDir, { cache: process.env.NX_SKIP_NX_CACHE !== 'true' });
    this.workspace = openWorkspace(this.rootDir, { cacheDir, resident: true, environment: environment || undefined });
    this.ignoreFiles = new IgnoreFiles(workspaceRoot);
  }

  get repo(): Repo {
    return this.workspace.snapshot().repo;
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
