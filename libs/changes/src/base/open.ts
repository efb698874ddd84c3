import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import {
  type FileSource,
  type FileTree,
  type IntegrationSource,
  isError,
  isInside,
  loadRepo,
  normalizePath,
  type Problem,
  problem,
  type Repo,
  ROOT_FILES,
  scanFile,
  startOf,
} from '#core';
import { type CommitTree, commitTree } from '../git/commit-tree.js';
import { type Git, gitIn } from '../git/git.js';
import { listCommit } from '../git/listing.js';
import { findMergeBase, type MergeBase } from '../git/merge-base.js';
import { DIFF_RULES } from '../rules/problems.js';
import { baseFault, isContractPath } from './faults.js';

/** The repo as it was at the merge base. */
export interface Base extends MergeBase {
  /** It has no products where the base has no root file. */
  readonly repo: Repo;
  readonly tree: CommitTree;
  /** What keeps a whole part of it from being compared. */
  readonly warnings: readonly Problem[];
}

/** The integrations of the working tree, since the plugins of the base may no longer be installed. */
export function integrationsOf({ registry }: Repo): IntegrationSource {
  const builtIn = [{ executors: [...registry.executors.values()], warehouses: [...registry.warehouses.values()] }];
  return { builtIn, load: () => ({ executors: [] }) };
}

function hasRootFile(files: FileTree): boolean {
  return files.list('.')?.some(({ name }) => ROOT_FILES.includes(name)) ?? false;
}

/** The folder of the one root file that the commit has and the working tree has lost. */
function formerRoot(git: Git, commit: string): string | undefined {
  const top = git.ask('rev-parse', '--show-toplevel') ?? '';
  const lost = listCommit(git, commit, '.').filter(
    ({ path }) => ROOT_FILES.includes(posix.basename(path)) && !existsSync(join(top, path)),
  );
  return lost.length === 1 && lost[0] ? posix.dirname(lost[0].path) : undefined;
}

function treeAt(git: Git, commit: string, working: FileTree): CommitTree {
  const here = commitTree(git, commit, normalizePath(git.ask('rev-parse', '--show-prefix') ?? ''), working);
  const moved = hasRootFile(here) ? undefined : formerRoot(git, commit);
  return moved === undefined ? here : commitTree(git, commit, moved, working);
}

/** `tree`, in which `file` has the content of the working tree's `standIn`. */
function borrowing(tree: FileTree, file: string, working: FileTree, standIn = file): FileSource {
  return {
    ...tree,
    scan: (path, ...rest) => (path === file ? scanFile(working, standIn, ...rest) : scanFile(tree, path, ...rest)),
    read: (path, maxBytes) => (path === file ? working.read(standIn, maxBytes) : tree.read(path, maxBytes)),
  };
}

function deadEndWarnings(tree: CommitTree, { root }: Repo, current: Repo): Problem[] {
  const productsDir = root.productsDir.value;
  const matters = (path: string): boolean => {
    if (isInside(path, productsDir)) return true;
    if (!isInside(productsDir, path)) return false;
    const [folder = '', ...rest] = posix.relative(productsDir, path).split('/');
    if (rest.length > 0) return isContractPath(rest.join('/'));
    return current.product(folder) !== undefined || current.files.resolve(path) === undefined;
  };
  return tree.deadEnds(matters).map((path) => {
    const message = 'at the base this is a submodule, or a symlink that leads out of git; changes in it are missed';
    return problem(DIFF_RULES.baseUnreadable, startOf(path), message);
  });
}

export function openBase(rootDir: string, current: Repo, wanted: string | undefined): Base {
  const git = gitIn(rootDir);
  const mergeBase = findMergeBase(git, wanted);
  const tree = treeAt(git, mergeBase.commit, current.files);
  // A dbt manifest is seldom committed.
  const manifest = current.root.dbt.manifest.value;
  const files = tree.resolve(manifest) === undefined ? borrowing(tree, manifest, current.files) : tree;
  const own = loadRepo(files, integrationsOf(current));
  if (!hasRootFile(tree)) {
    const message = 'the base has no datapatchbay repo, so every product counts as new';
    const warnings = [problem(DIFF_RULES.baseEmpty, startOf(current.root.file), message)];
    return { ...mergeBase, repo: own, tree, warnings };
  }
  // Settings that cannot be used would hide every product, so those of the working tree stand in for them.
  const repo = own.usable
    ? own
    : loadRepo(borrowing(files, own.root.file, current.files, current.root.file), integrationsOf(current));
  const rootFaults = own.usable ? [] : own.rootProblems.filter(isError).map(baseFault);
  return { ...mergeBase, repo, tree, warnings: [...rootFaults, ...deadEndWarnings(tree, repo, current)] };
}
