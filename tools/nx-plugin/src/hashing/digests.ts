import { randomUUID } from 'node:crypto';
import { digest, joinPath, type Repo, sharedFiles } from '#core';
import { dbtInputs, dbtManifestDigest } from '#integrations';
import { codeOf } from '#workspace';
import { Platform } from '../platform.js';
import type { Subject } from './input.js';
import { mayRestorePipelines } from './outputs.js';
import { fileDigest, sourcesIn } from './sources.js';

/** The sources that Nx does not hash with these folders, because it ignores them or they lie behind a symlink. */
function unhashedIn(platform: Platform, folders: readonly string[]): string[][] {
  const { repo, ignoreFiles } = platform;
  return folders.flatMap((folder) => {
    const real = platform.realPathOf(folder);
    return sourcesIn(repo, folder)
      .filter(({ name, isLinked }) => isLinked || ignoreFiles.hides(joinPath(real, name)))
      .map(({ name }) => [folder, name, fileDigest(repo, joinPath(folder, name))]);
  });
}

function ofProducts(platform: Platform): unknown {
  const { repo, rootDir } = platform;
  const { file, plugins, productsDir } = repo.root;
  const dirs = repo.folders.map((folder) => joinPath(productsDir.value, folder));
  const code = codeOf(rootDir, plugins.value);
  return [code.digest, repo.rootProblems, fileDigest(repo, file), unhashedIn(platform, dirs)];
}

const isFolder = ({ files }: Repo, location: string): boolean => files.list(location) !== undefined;

const SUBJECTS: Record<Subject, (platform: Platform) => unknown> = {
  products: ofProducts,
  dbt(platform) {
    const { repo } = platform;
    const folders = dbtInputs(repo).filter((location) => isFolder(repo, location));
    // The JSON files are dbt's artefacts, which differ after every parse.
    const settings = dbtInputs(repo).filter((location) => !folders.includes(location) && !location.endsWith('.json'));
    const schemas = [repo.folders, [...repo.outputPorts.keys()]];
    const files = [settings.map((file) => fileDigest(repo, file)), unhashedIn(platform, folders)];
    return [dbtManifestDigest(repo), files, schemas];
  },
  generate(platform) {
    if (!mayRestorePipelines(platform)) return randomUUID();
    // An error far away, such as a cycle, can stop a product's `generate`.
    return [ofProducts(platform), platform.workspace.snapshot().blockers(), sharedFiles(platform.repo)];
  },
};

export function digestOf(subject: Subject, workspaceRoot: string, dir: string): string {
  try {
    const platform = new Platform(workspaceRoot, dir);
    const value = SUBJECTS[subject](platform);
    platform.workspace.save();
    return digest(JSON.stringify(value));
  } catch {
    // The task will meet the same fault, and report it.
    return randomUUID();
  }
}
