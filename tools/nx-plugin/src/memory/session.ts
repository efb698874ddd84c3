import { diskTree, type FileTree, type Repo } from '#core';
import { openRepo } from '#integrations';
import { digest, digestOfJson } from '../digest.js';
import { type Code, codeOf } from './code.js';
import { Memory } from './memory.js';
import { type Observation, Observer } from './observer.js';
import { diskStamps } from './stamps.js';
import { type Entry, loadEntries, saveEntries } from './store.js';

/** One look at a repo, which builds on the work of earlier runs. */
export interface Session {
  readonly repo: Repo;
  readonly code: Code;
  /** Stores the new work for the next run. */
  close(): void;
}

const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', 'yarn.lock', 'bun.lock'];

/** What every remembered value depends on, so that none has to record it. */
function basisOf(repo: Repo, files: FileTree, code: Code, seen: readonly Observation[]): string {
  const rootFile = seen.filter(([question, file]) => question !== 'resolve' && file === repo.root.file);
  const libraries = LOCK_FILES.map((file) => files.read(file)).filter(Buffer.isBuffer);
  return digestOfJson([
    [code.digest, process.version, libraries.map(digest)],
    [rootFile.map(([, , answer]) => answer), repo.rootProblems, repo.root.productsDir.value],
    [repo.folders, [...repo.outputPorts]],
  ]);
}

export function openSession(rootDir: string, { afresh = false } = {}): Session {
  const files = diskTree(rootDir);
  const observer = new Observer(files, diskStamps(rootDir));
  const seen: Observation[] = [];
  const loader = openRepo(
    rootDir,
    observer.tree((observation) => seen.push(observation)),
  );
  const code = codeOf(rootDir, loader);
  const basis = basisOf(loader, files, code, seen);
  const entries = afresh || !code.isLoaded ? new Map<string, Entry>() : loadEntries(rootDir, basis);
  const memory = new Memory(loader, observer, entries);
  return {
    repo: memory.open(),
    code,
    close() {
      memory.close(seen);
      if (code.isLoaded && (memory.grown || observer.restamped)) saveEntries(rootDir, basis, entries);
    },
  };
}
