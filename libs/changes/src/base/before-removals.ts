import {
  type FileSource,
  type FileTree,
  isInside,
  joinPath,
  loadRepo,
  memoizeWeakly,
  type Repo,
  scanFile,
  sortedBy,
  splitAtProduct,
} from '#core';
import type { Comparison } from '../compare/comparison.js';
import { integrationsOf } from './open.js';

/**
 * The working tree, with the base's output ports in each product from which something is removed. Its lineage tells
 * who still uses what is gone: the working tree's own cannot, and the base's would name readers that have moved on.
 */
export const beforeRemovals = memoizeWeakly(({ repos: { before, after }, removed }: Comparison): Repo => {
  const [oldDir, newDir] = [before.root.productsDir.value, after.root.productsDir.value];
  const foldersOf = (removals: Comparison['removed']) => new Set(removals.map(({ place }) => place.product));
  const [reduced, gone] = [foldersOf(removed), foldersOf(removed.filter(({ level }) => level === 'product'))];

  const locate = (path: string): [FileTree, string] => {
    const { folder = '', rest = '' } = splitAtProduct(newDir, `${path}/`) ?? {};
    const isOld = gone.has(folder) || (reduced.has(folder) && isInside('outputs', rest));
    return isOld ? [before.files, `${joinPath(oldDir, folder)}/${rest}`.slice(0, -1)] : [after.files, path];
  };
  const list: FileTree['list'] = (folder) => {
    const [tree, path] = locate(folder);
    const entries = tree.list(path);
    const { folder: product = '', rest } = splitAtProduct(newDir, `${folder}/`) ?? {};
    const [oldFolder, isRestored] =
      folder === newDir
        ? [oldDir, (name: string) => gone.has(name)]
        : [joinPath(oldDir, product), (name: string) => name === 'outputs'];
    if (folder !== newDir && !(rest === '' && reduced.has(product))) return entries;
    const all = [...(entries ?? []), ...(before.files.list(oldFolder) ?? []).filter(({ name }) => isRestored(name))];
    return sortedBy(new Map(all.map((entry) => [entry.name, entry])).values(), ({ name }) => name);
  };
  const files: FileSource = {
    list,
    scan: (file, maxBytes, onPiece) => scanFile(...locate(file), maxBytes, onPiece),
    read: (file, maxBytes) => {
      const [tree, path] = locate(file);
      return tree.read(path, maxBytes);
    },
    resolve: (target) => {
      const [tree, path] = locate(target);
      const resolved = tree.resolve(path);
      return resolved === path ? target : resolved;
    },
  };
  return loadRepo(files, integrationsOf(after));
});
