import { digest } from '../../engine/digest.js';
import { type Derivation, Engine, type Tracker } from '../../engine/engine.js';
import type { Graph } from '../../engine/graph.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { lazy } from '../../syntax/lazy.js';
import { derivationNamed, TRACKER, type TrackedRepo } from '../derived.js';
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

/**
 * Each member is worked out on first use, so that a derived value depends only on those that it touches. The engine
 * makes one of these for every computation, and a class is far cheaper to make than a literal with getters.
 */
class LazyRepo implements Repo, TrackedRepo {
  readonly #source: Pick<Repo, 'files'>;
  readonly #basis: () => Basis;
  readonly [TRACKER]: Tracker<Repo> | undefined;

  constructor(source: Pick<Repo, 'files'>, basis: () => Basis, tracker?: Tracker<Repo>) {
    this.#source = source;
    this.#basis = basis;
    this[TRACKER] = tracker;
  }

  get files(): FileTree {
    return this.#source.files;
  }

  get root(): Repo['root'] {
    return this.#basis().root;
  }

  get registry(): Repo['registry'] {
    return this.#basis().registry;
  }

  get rootProblems(): Repo['rootProblems'] {
    return this.#basis().rootProblems;
  }

  get usable(): boolean {
    return this.#basis().usable;
  }

  get folders(): Repo['folders'] {
    return foldersOf(this);
  }

  get products(): Repo['products'] {
    return productsOf(this);
  }

  get outputPorts(): Repo['outputPorts'] {
    return outputPortsOf(this);
  }

  readonly product: Repo['product'] = (folder) => productIn(this, folder);

  readonly portReadBy: Repo['portReadBy'] = (reader, name) => portReadBy(this, reader, name);
}

/** With `environment`, every setting is that of the environment; `root.environment` is set only if it exists. */
export function loadRepo(files: FileTree, integrations: IntegrationSource, environment?: string): Repo {
  const basis = loadBasis(files, integrations, environment);
  return new LazyRepo({ files }, () => basis);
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
    contextOf: (tracker) =>
      new LazyRepo(
        tracker,
        lazy(() => tracker.get(basis, '')),
        tracker,
      ),
    derivationNamed: (name) => (name === basis.name ? basis : derivationNamed(name)),
  });
}
