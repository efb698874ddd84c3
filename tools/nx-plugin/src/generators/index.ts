import path, { posix } from 'node:path';
import type { GeneratorCallback, Tree } from '@nx/devkit';
import {
  type Answers,
  type ConnectOptions,
  connect,
  type ExposeOptions,
  expose,
  type ImportOptions,
  type InitOptions,
  importDbtProject,
  importProject,
  init,
  type MoveOptions,
  move,
  newEmptyProduct,
  newProduct,
  type Proposal,
} from '#authoring';
import { DpbError, escapes, type FileTree, ROOT_FILES, toPosix, writeChanges } from '#core';
import { fileTreeOf } from './file-tree.js';

/** The platform around the folder in which the user typed the command. Nx keeps that folder in INIT_CWD. */
function platformHere(tree: Tree): string | undefined {
  const here = toPosix(path.relative(tree.root, process.env.INIT_CWD ?? process.cwd())) || '.';
  for (let folder = escapes(here) ? '.' : here; ; folder = posix.dirname(folder)) {
    if (ROOT_FILES.some((name) => tree.exists(posix.join(folder, name)))) return folder;
    if (folder === '.') return undefined;
  }
}

function apply(
  tree: Tree,
  command: (rootDir: string, files: FileTree) => Proposal,
  platform = platformHere(tree),
): GeneratorCallback {
  if (platform === undefined) {
    throw new DpbError(
      `no ${ROOT_FILES[0]} in this folder or above it; run the generator in the platform's folder, or \`nx g datapatchbay:init\` to start one`,
    );
  }
  const rootDir = path.join(tree.root, platform);
  const { changes, notes } = command(rootDir, fileTreeOf(tree, platform));
  // Nx does the writing, so that --dry-run works. It would follow any symlink, so dpb's writer gets its say first.
  const { removed } = writeChanges(rootDir, changes, { check: true, alsoInside: tree.root });
  for (const { path: file, text } of changes.write) tree.write(posix.join(platform, file), text);
  for (const file of removed) tree.delete(posix.join(platform, file));
  return () => {
    for (const note of notes) console.log(`- ${note}`);
  };
}

export function initGenerator(tree: Tree, options: InitOptions): GeneratorCallback {
  return apply(tree, (rootDir, files) => init(rootDir, files, options), platformHere(tree) ?? '.');
}

export function productGenerator(
  tree: Tree,
  { fromDbt, empty, ...answers }: Answers & { readonly fromDbt?: string; readonly empty?: boolean },
): GeneratorCallback {
  return apply(tree, (rootDir, files) =>
    fromDbt === undefined
      ? (empty ? newEmptyProduct : newProduct)(rootDir, files, answers)
      : importDbtProject(rootDir, files, answers, path.resolve(rootDir, fromDbt)),
  );
}

export function connectGenerator(tree: Tree, options: ConnectOptions): GeneratorCallback {
  return apply(tree, (rootDir, files) => connect(rootDir, files, options));
}

export function importGenerator(
  tree: Tree,
  { dir, ...options }: ImportOptions & { readonly dir: string },
): GeneratorCallback {
  return apply(tree, (rootDir, files) => {
    const projectDir = path.resolve(rootDir, dir);
    return importProject(rootDir, files, options, projectDir, projectDir === path.resolve(rootDir) ? files : undefined);
  });
}

export function exposeGenerator(tree: Tree, options: ExposeOptions): GeneratorCallback {
  return apply(tree, (rootDir, files) => expose(rootDir, files, options));
}

export function moveGenerator(tree: Tree, options: MoveOptions): GeneratorCallback {
  return apply(tree, (rootDir, files) => move(rootDir, files, options));
}
