import { compareText, normalizePath, type Repo, splitAtProduct } from '#core';
import { type DbtFolder, folderOf } from '../folders.js';
import { summaries } from '../summary.js';
import { type Project, pathsUnder } from './project.js';

export const PATH_KEYS: Readonly<Record<DbtFolder, string>> = {
  models: 'model-paths',
  tests: 'test-paths',
  seeds: 'seed-paths',
  snapshots: 'snapshot-paths',
};

/** The entries of one key that dpb owns: those that name a product's folder of that kind. */
export interface ManagedPaths {
  readonly key: string;
  owns(entry: string): boolean;
  /** Normalised, in the file's order. */
  readonly listed: readonly string[];
  /** Sorted. A product whose files cannot be worked out keeps what it has. */
  readonly wanted: readonly string[];
}

export function managedPaths(repo: Repo, project: Project, folder: DbtFolder): ManagedPaths {
  const key = PATH_KEYS[folder];
  const products = new Set(repo.folders);
  const owns = (entry: string): boolean => {
    const path = normalizePath(entry);
    const place = splitAtProduct(repo.root.productsDir.value, path);
    // A folder that is no product's but is still there, such as `shared/models`, is someone's own entry.
    return place?.rest === folder && (products.has(place.folder) || repo.files.list(path) === undefined);
  };
  const listed = (pathsUnder(project.keys, key) ?? []).filter(owns).map(normalizePath);
  const isListed = new Set(listed);
  const wanted = summaries(repo)
    .filter((product) => {
      if (product.usesDbt === undefined) return isListed.has(folderOf(product, folder));
      return product.isInProject && (folder === 'models' || folder === 'tests' || product.dbtFolders.includes(folder));
    })
    .map((product) => folderOf(product, folder));
  return { key, owns, listed, wanted: wanted.sort(compareText) };
}
