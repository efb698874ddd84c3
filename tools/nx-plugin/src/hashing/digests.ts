import { randomUUID } from 'node:crypto';
import { digest, joinPath, sharedFiles } from '#core';
import { dbtManifestDigest } from '#integrations';
import { codeOf } from '#workspace';
import { Platform } from '../platform.js';
import type { Subject } from './input.js';
import { mayRestoreCatalog, mayRestorePipelines } from './outputs.js';
import { dbtSources, fileDigest, unhashedIn } from './sources.js';

function unhashedFiles({ repo, dir }: Platform, folders: readonly string[]): string[][] {
  return folders.flatMap((folder) => unhashedIn(repo, dir, folder)).map((file) => [file, fileDigest(repo, file)]);
}

function ofProducts(platform: Platform): unknown {
  const { repo, rootDir } = platform;
  const { file, plugins, productsDir } = repo.root;
  const dirs = repo.folders.map((folder) => joinPath(productsDir.value, folder));
  const code = codeOf(rootDir, plugins.value);
  return [code.digest, repo.rootProblems, fileDigest(repo, file), unhashedFiles(platform, dirs)];
}

function ofDbt(platform: Platform): unknown {
  const { repo } = platform;
  const folders = dbtSources(repo).filter((location) => repo.files.list(location) !== undefined);
  const files = dbtSources(repo).flatMap((file) => (folders.includes(file) ? [] : fileDigest(repo, file)));
  const schemas = [repo.folders, [...repo.outputPorts.keys()]];
  return [dbtManifestDigest(repo), files, unhashedFiles(platform, folders), schemas];
}

const SUBJECTS: Record<Subject, (platform: Platform) => unknown> = {
  products: ofProducts,
  dbt: ofDbt,
  generate(platform) {
    if (!mayRestorePipelines(platform)) return randomUUID();
    // An error far away, such as a cycle, can stop a product's `generate`.
    return [ofProducts(platform), platform.workspace.snapshot().blockers(), sharedFiles(platform.repo)];
  },
  catalog(platform) {
    if (!mayRestoreCatalog(platform)) return randomUUID();
    return [ofProducts(platform), ofDbt(platform), platform.workspace.snapshot().problems()];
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
