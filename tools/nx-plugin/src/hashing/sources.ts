import { posix } from 'node:path';
import { digest, joinPath, portsReadBy, type Repo, readsOf, remembered, roleOf, unique } from '#core';
import { dbtInputs } from '#integrations';
import { IgnoreFiles } from './ignore-files.js';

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
export const dbtSources = remembered('nx-dbt-sources', (repo): readonly string[] =>
  dbtInputs(repo).filter((location) => !location.endsWith('.json')),
);

export const fileDigest = remembered('nx-file', ({ files }, file): string => digest(files.read(file) ?? ''));

/** The products that a product's ports list as readers. */
export function listedReaders(repo: Repo, folder: string): string[] {
  const readers = repo.product(folder)?.outputs.flatMap((port) => port.readers) ?? [];
  return unique(readers.flatMap(({ kind, name }) => (kind === 'product' ? [name] : [])));
}

/** `value` is remembered for each location of each platform. */
function ofLocation<T>(name: string, value: (repo: Repo, platform: string, location: string) => T) {
  const at = remembered(name, (repo, key) => value(repo, ...(JSON.parse(key) as [string, string])));
  return (repo: Repo, platform: string, location: string): T => at(repo, JSON.stringify([platform, location]));
}

/** The sources that Nx does not hash with a folder, because it ignores them or they lie behind a symlink. */
export const unhashedIn = ofLocation('nx-unhashed', (repo, platform, folder): string[] => {
  const real = posix.join(platform, repo.files.resolve(folder) ?? folder);
  const ignoreFiles = new IgnoreFiles(repo.files, platform);
  return sourcesIn(repo, folder)
    .filter(({ name, isLinked }) => isLinked || ignoreFiles.hides(joinPath(real, name)))
    .map(({ name }) => joinPath(folder, name));
});

const hashedRootFile = ofLocation('nx-root-file', (repo, platform, file): string => {
  const isHashed =
    repo.files.resolve(file) === file && !new IgnoreFiles(repo.files, platform).hides(joinPath(platform, file));
  return isHashed ? fileDigest(repo, file) : '';
});

/**
 * A digest of the YAML that decides a product's tasks. It is among their options, and so part of their hashes, which
 * lets a task tell that a file changed after Nx had hashed it. Files that Nx does not watch would make it stale.
 */
export const contractsDigest = ofLocation('nx-contracts', (repo, platform, folder): string => {
  const product = repo.product(folder);
  if (product === undefined) return '';
  const read = portsReadBy(repo, product);
  const ports = read.flatMap(({ port }) => [port, ...port.tables]);
  const unhashed = [product, ...read.map(({ product }) => product)].flatMap(({ dir }) =>
    unhashedIn(repo, platform, dir),
  );
  const contents = [product, ...product.inputs, ...product.outputs, ...product.tables, ...ports]
    .filter(({ file }) => !unhashed.includes(file))
    .map(({ file }) => [file, digest(repo.files.read(file) ?? '')]);
  const roles = listedReaders(repo, folder).map((reader) => roleOf(repo, reader));
  return digest(
    JSON.stringify([hashedRootFile(repo, platform, repo.root.file), contents, roles, readsOf(repo, folder)]),
  );
});
