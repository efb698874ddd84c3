import { digest } from '../../engine/digest.js';
import { type Derivation, Engine } from '../../engine/engine.js';
import type { Graph } from '../../engine/graph.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { derivationNamed, readThrough } from '../derived.js';
import type { Repo } from '../repo.js';
import { foldersOf, outputPortsOf, portReadBy, productIn, productsOf } from './products.js';
import { type IntegrationSource, loadRegistry } from './registry.js';
import { loadRoot } from './root.js';

/** What the root file decides. */
type Basis = Pick<Repo, 'root' | 'registry' | 'rootProblems' | 'usable'>;

function loadBasis(files: FileTree, integrations: IntegrationSource, environment: string | undefined): Basis {
  const { root, problems, usable: settingsUsable } = loadRoot(files, environment);
  const before = problems.length;
  const registry = loadRegistry(integrations, root.plugins, problems);
  const usable = settingsUsable && problems.length === before;
  return { root, registry, rootProblems: problems, usable };
}

/** Each member is worked out on first use, so that a derived value depends only on those that it touches. */
function repoOver(files: FileTree, basis: () => Basis): Repo {
  const repo: Repo = {
    files,
    get root() {
      return basis().root;
    },
    get registry() {
      return basis().registry;
    },
    get rootProblems() {
      return basis().rootProblems;
    },
    get usable() {
      return basis().usable;
    },
    get folders() {
      return foldersOf(repo);
    },
    get products() {
      return productsOf(repo);
    },
    get outputPorts() {
      return outputPortsOf(repo);
    },
    product: (folder) => productIn(repo, folder),
    portReadBy: (reader, name) => portReadBy(repo, reader, name),
  };
  return repo;
}

/** With `environment`, every setting is that of the environment; `root.environment` is set only if it exists. */
export function loadRepo(files: FileTree, integrations: IntegrationSource, environment?: string): Repo {
  const basis = loadBasis(files, integrations, environment);
  return repoOver(files, () => basis);
}

export interface RepoSource {
  readonly integrations: IntegrationSource;
  readonly environment: string | undefined;
  /** A text that changes with the code of these plugins. */
  codeOf(plugins: readonly string[]): string;
}

/** An engine whose `open()` gives what `loadRepo` does, with each derived value kept in `graph`. */
export function repoEngine(graph: Graph, files: FileTree, source: RepoSource): Engine<Repo> {
  const basis: Derivation<Repo, Basis & { readonly texts: readonly string[] }> = {
    name: 'root-file',
    kept: false,
    compute: (repo) => {
      const texts: string[] = [];
      const read: FileTree['read'] = (file, maxBytes) => {
        const content = repo.files.read(file, maxBytes);
        texts.push(file, digest(content ?? ''));
        return content;
      };
      return { ...loadBasis({ ...repo.files, read }, source.integrations, source.environment), texts };
    },
    // Loading also lists the repo's top folder, but a new file there should cost nothing.
    fingerprint: ({ texts, root, rootProblems, usable }) => {
      const code = source.codeOf(root.plugins.value);
      return digest(JSON.stringify([texts, root.productsDir.value, root.environment, rootProblems, usable, code]));
    },
  };
  return new Engine(graph, files, {
    contextOf: (reader) =>
      readThrough(
        repoOver(reader.files, () => reader.get(basis, '')),
        reader,
      ),
    derivationNamed: (name) => (name === basis.name ? basis : derivationNamed(name)),
  });
}
