import { diskTree, type FileTree, type Repo } from '#core';
import { openRepo } from '#integrations';
import { digest, digestOfJson } from '../digest.js';
import { type Code, ownCode, withPlugins } from './code.js';
import { Memory } from './memory.js';
import { Observer, pathOf } from './observer.js';
import { diskStamps } from './stamps.js';
import { type Fact, Store } from './store.js';

/** One look at a repo, which builds on the work of earlier runs. */
export interface Session {
  readonly rootDir: string;
  readonly repo: Repo;
  readonly code: Code;
  /** Stores the new work for the next run. */
  close(): void;
}

const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

function librariesOf(files: FileTree): string[] {
  const lockFiles = LOCK_FILES.map((file) => files.read(file)).filter(Buffer.isBuffer);
  return [process.version, ...lockFiles.map(digest)];
}

export function openSession(rootDir: string, { afresh = false } = {}): Session {
  const own = ownCode();
  const files = diskTree(rootDir);
  const store = new Store(rootDir, own.digest, { afresh: afresh || !own.isLoaded });
  const observer = new Observer(files, diskStamps(rootDir), store);
  const loaderSaw = new Set<Fact>();
  const loader = openRepo(
    rootDir,
    observer.tree((fact) => loaderSaw.add(fact)),
  );
  const code = withPlugins(own, rootDir, loader.root.plugins.value);

  // What a view hands out without recording it.
  const rootFile = [...loaderSaw].filter((fact) => pathOf(fact) === loader.root.file);
  const basis = digestOfJson([
    [code.digest, librariesOf(files)],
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
    close() {
      memory.close(loaderSaw);
      if (code.isLoaded && store.isWorthSaving()) store.save();
    },
  };
}
