import { lstatSync } from 'node:fs';
import path, { posix } from 'node:path';
import { SITE_FILES } from '#catalog';
import {
  type GeneratedFile,
  generatedFrom,
  lazy,
  pipelineFiles,
  pipelinePath,
  type Repo,
  remembered,
  sharedFiles,
  staleSharedFiles,
} from '#core';
import { Platform } from '../platform.js';

export const CATALOG_DIR = 'catalog';
export const CATALOG_FILES = SITE_FILES.map((name) => `${CATALOG_DIR}/${name}`);

/** More than lies between writing a file and renaming it. */
const BACKDATED_MS = 20;

const isGenerated = remembered('nx-output', ({ files }, file): boolean => {
  const content = files.read(file);
  return Buffer.isBuffer(content) && generatedFrom(content) !== undefined;
});

function isDirect(repo: Repo, location: string): boolean {
  if (location === '.') return true;
  return (repo.files.resolve(location) ?? location) === location && isDirect(repo, posix.dirname(location));
}

function mayRestore({ repo, rootDir }: Platform, file: string, wanted: () => GeneratedFile[]): boolean {
  const stats = lstatSync(path.join(rootDir, file), { throwIfNoEntry: false });
  if (stats === undefined) return true;
  if (!stats.isFile() || !isGenerated(repo, file)) return false;
  // On a hit, the daemon leaves an output alone that has the size and mtime which it knows.
  if (Math.abs(stats.ctimeMs - stats.mtimeMs) <= BACKDATED_MS) return true;
  return wanted().some(({ path, text }) => path === file && text === repo.files.read(file)?.toString());
}

function mayRestoreIn(platform: Platform, dir: string, wantedRepo: () => Repo): boolean {
  const { repo } = platform;
  const output = { dir, pathToRoot: '.' };
  const shared = sharedFiles(repo, output).map(({ path }) => path);
  return (
    staleSharedFiles(repo, output).length === 0 &&
    shared.every((file) => isDirect(repo, file) && mayRestore(platform, file, () => sharedFiles(wantedRepo()))) &&
    repo.folders.every((folder) =>
      mayRestore(platform, pipelinePath(dir, folder), () => pipelineFiles(wantedRepo(), [folder])),
    )
  );
}

/** A cache hit replaces whatever is at an output's path. It may only where `dpb generate` would do just the same. */
export function mayRestorePipelines(platform: Platform): boolean {
  const { repo, workspaceRoot, dir } = platform;
  const repoOf = (environment: string): (() => Repo) => lazy(() => new Platform(workspaceRoot, dir, environment).repo);
  return (
    mayRestoreIn(platform, repo.root.outputDir.value, () => repo) &&
    repo.root.environments.every(({ name, outputDir }) => mayRestoreIn(platform, outputDir.value, repoOf(name)))
  );
}

export function mayRestoreCatalog(platform: Platform): boolean {
  return CATALOG_FILES.every((file) => isDirect(platform.repo, file) && mayRestore(platform, file, () => []));
}
