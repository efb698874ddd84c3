import { diskTree, type Repo } from '#core';
import { openRepo } from '#integrations';
import { digestOfJson } from '../digest.js';
import { type Code, installationOf, ownCode, withPlugins } from './code.js';
import { type Grounds, stillHold } from './grounds.js';
import { Memory } from './memory.js';
import { Observer } from './observer.js';
import { pathOf } from './questions.js';
import { diskStamps, type Stamps } from './stamps.js';
import { type Fact, Store } from './store.js';

/** One look at a repo, which builds on the work of earlier runs. */
export interface Session {
  readonly rootDir: string;
  readonly repo: Repo;
  readonly code: Code;
  /** Of its work so far. There are none if files or code changed under it. */
  grounds(): Grounds | undefined;
  /** Whether it may be used for more work at a later time, as these newer stamps show its grounds to hold. */
  resume(stamps: Stamps): boolean;
  /** Stores the new work for the next run. */
  save(): void;
}

export function openSession(rootDir: string, { afresh = false, stamps = diskStamps(rootDir) } = {}): Session {
  const own = ownCode();
  const store = new Store(rootDir, own.digest, { afresh: afresh || !own.isLoaded });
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

  const grounds = (): Grounds | undefined => {
    const evidence = code.isLoaded ? observer.evidence() : undefined;
    const { plugins, productsDir } = loader.root;
    return evidence && { ...evidence, installation, plugins: plugins.value, productsDir: productsDir.value };
  };

  const memory = new Memory(loader, observer, store);
  return {
    rootDir,
    repo: memory.open(),
    code,
    grounds,
    resume(newer) {
      const soFar = newer.rootDir === rootDir && grounds();
      if (!soFar || !stillHold(soFar, newer)) return false;
      observer.stamps = newer;
      return true;
    },
    save() {
      memory.settleProducts(loaderSaw);
      if (code.isLoaded && store.isWorthSaving()) store.save();
    },
  };
}
