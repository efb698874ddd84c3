import { type FileTree, joinPath, type Repo, roleOf, unique, visibleEntries } from '#core';
import type { Base } from './open.js';

function yamlFilesIn(files: FileTree, dir: string): string[] {
  return visibleEntries(files, dir)
    .filter(({ name, kind }) => kind === 'file' && /\.ya?ml$/i.test(name))
    .map(({ name }) => `${dir}/${name}`);
}

/** The YAML files at the top of a product's folder and in its ports. */
function productFiles({ files, root }: Repo, folder: string): string[] {
  const dir = joinPath(root.productsDir.value, folder);
  const ports = [`${dir}/inputs`, `${dir}/outputs`].flatMap((side) =>
    visibleEntries(files, side).flatMap(({ name, kind }) => (kind === 'folder' ? `${side}/${name}` : [])),
  );
  return [dir, ...ports].flatMap((place) => yamlFilesIn(files, place));
}

/** The products that list one of these as a reader: what they grant follows that reader's role. */
function listingAnyOf(repo: Repo, readers: readonly string[]): string[] {
  if (readers.length === 0) return [];
  const wanted = new Set(readers);
  return repo.products
    .filter(({ outputs }) => outputs.some((port) => port.readers.some(({ name }) => wanted.has(name))))
    .map(({ folder }) => folder);
}

/**
 * The folders of the products whose contracts may differ, sorted. Files are compared by their content, so that
 * nothing hides a change that git overlooks, such as an ignored file or one marked as unchanged.
 */
export function foldersToCompare({ repo: before, tree }: Base, after: Repo): string[] {
  const differs = (folder: string): boolean => {
    const [old, now] = [productFiles(before, folder), productFiles(after, folder)];
    return old.join('\0') !== now.join('\0') || !old.every(tree.isUnchanged);
  };
  const all = unique([...before.folders, ...after.folders]);
  const edited = tree.isUnchanged(after.root.file) ? all.filter(differs) : all;
  tree.prefetch(edited.flatMap((folder) => productFiles(before, folder)));
  const withAnotherRole = edited.filter((folder) => roleOf(before, folder) !== roleOf(after, folder));
  return unique([...edited, ...listingAnyOf(after, withAnotherRole)]).sort();
}
