import { diskTree, type Repo } from '#core';
import { openRepo } from '#integrations';
import { digestOfJson } from '../digest.js';
import { type Code, installationOf, ownCode, withPlugins } from './code.js';
import type { Evidence } from './evidence.js';
import { Memory } from './memory.js';
import { Observer } from './observer.js';
import { pathOf } from './questions.js';
import { diskStamps } from './stamps.js';
import { type Fact, Store } from './store.js';

/** One look at a repo, which builds on the work of earlier runs. */
export interface Session {
  readonly rootDir: string;
  readonly repo: Repo;
  readonly code: Code;
  readonly installation: string;
  evidence(): Evidence | undefined;
  /** Stores the new work for the next run. With `handOver`, it also stays loaded for the next session of this process. */
  close(options?: { handOver: boolean }): void;
}

/** The hook often runs in the process that has just built the graph, and then need not load the store again. */
let handedOver: Store | undefined;

function storeFor(rootDir: string, format: string, afresh: boolean): Store {
  const resumed = afresh ? undefined : handedOver?.resumed(rootDir, format);
  handedOver = undefined;
  return resumed ?? new Store(rootDir, format, { afresh });
}

export function openSession(rootDir: string, { afresh = false, stamps = diskStamps(rootDir) } = {}): Session {
  const own = ownCode();
  const store = storeFor(rootDir, own.digest, afresh || !own.isLoaded);
  const observer = new Observer(diskTree(rootDir), stamps, store);
  const loaderSaw = new Set<Fact>();
  const loader = openRepo(
    rootDir,
    observer.tree((fact) => loaderSaw.add(fact)),
  );
  const code = withPlugins(own, rootDir, loader.root.plugins.value);
  const installation = installationOf(code, rootDir);

  // What a view hands out without recording it.
  const rootFile = [...loaderSaw].filter((fact) => pathOf(fact.id) === loader.root.file);
  const basis = digestOfJson([
    installation,
    [rootFile.map((fact) => store.textOf(fact)), loader.rootProblems, loader.root.productsDir.value],
    [loader.folders, [...loader.outputPorts]],
  ]);
  if (basis !== store.basis) {
    for (const fact of store.facts.values()) if (!loaderSaw.has(fact)) store.facts.delete(fact.id);
    store.basis = basis;
  }

  const memory = new Memory(loader, observer, store);
  return {
    rootDir,
    repo: memory.open(),
    code,
    installation,
    evidence: () => observer.evidence(),
    close(options) {
      memory.close(loaderSaw);
      if (!code.isLoaded) return;
      if (store.isWorthSaving()) store.save();
      if (options?.handOver) handedOver = store;
    },
  };
}
