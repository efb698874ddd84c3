import { digest, joinPath, portsReadBy, type Repo, readsOf, remembered, roleOf, unique } from '#core';
import { dbtInputs } from '#integrations';
import type { Platform } from '../platform.js';

interface Source {
  /** From the folder that was asked for. */
  readonly name: string;
  /** Whether the way to it passes a symlink. */
  readonly isLinked: boolean;
}

const SOURCE = /\.(ya?ml|sql|py)$|^datapackage\.json$/i;
const NOT_SEARCHED = /^(\..*|node_modules|__pycache__|venv)$/;

/** The files in a folder, at any depth, of the kinds that rules read. */
export const sourcesIn = remembered('nx-sources', ({ files }, top): Source[] => {
  const visited = new Set([files.resolve(top)]);
  const below = (folder: string, isLinked: boolean): Source[] =>
    (files.list(joinPath(top, folder)) ?? []).flatMap((entry) => {
      const source = { name: joinPath(folder, entry.name), isLinked: isLinked || entry.isLink };
      if (NOT_SEARCHED.test(entry.name)) return [];
      if (entry.kind === 'file') return SOURCE.test(entry.name) ? [source] : [];
      if (entry.isLink && visited.size === visited.add(files.resolve(joinPath(top, source.name))).size) return [];
      return below(source.name, source.isLinked);
    });
  return below('.', false);
});

/** What the dbt rules read outside the products, but for dbt's JSON artefacts, which differ after every parse. */
export function dbtSources(repo: Repo): string[] {
  return dbtInputs(repo).filter((location) => !location.endsWith('.json'));
}

export const fileDigest = remembered('nx-file', ({ files }, file): string => digest(files.read(file) ?? ''));

/** The products that a product's ports list as readers. */
export function listedReaders(repo: Repo, folder: string): string[] {
  const readers = repo.product(folder)?.outputs.flatMap((port) => port.readers) ?? [];
  return unique(readers.flatMap(({ kind, name }) => (kind === 'product' ? [name] : [])));
}

const contractsOf = remembered('nx-contracts', (repo, folder) => {
  const product = repo.product(folder);
  const read = product ? portsReadBy(repo, product).map(({ port }) => port) : [];
  const parts = product ? [product, ...product.inputs, ...product.outputs, ...product.tables] : [];
  const files = [repo.root, ...parts, ...read, ...read.flatMap(({ tables }) => tables)].map(({ file }) => file);
  const roles = listedReaders(repo, folder).map((reader) => roleOf(repo, reader));
  const contentOf = (file: string): string => digest(repo.files.read(file) ?? '');
  return {
    neighbours: digest(JSON.stringify([roles, readsOf(repo, folder)])),
    files: files.filter((file) => repo.files.resolve(file) === file).map((file) => [file, contentOf(file)] as const),
  };
});

/**
 * A digest of the YAML that decides a product's tasks. It is among their options, and so part of their hashes, which
 * lets a task tell that a file changed after Nx had hashed it. Files that Nx does not watch would make it stale.
 */
export function contractsDigest(platform: Platform, folder: string): string {
  const { neighbours, files } = contractsOf(platform.repo, folder);
  const watched = files.filter(([file]) => !platform.ignoreFiles.hides(platform.pathOf(file)));
  return digest(neighbours + watched.join());
}
