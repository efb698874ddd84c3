import path from 'node:path';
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
import { writeChanges } from '#core';
import { fileTreeOf } from './file-tree.js';

function apply(tree: Tree, { changes, notes }: Proposal): GeneratorCallback {
  // Nx does the writing, so that --dry-run works. It would follow any symlink, so dpb's writer gets its say first.
  const { removed } = writeChanges(tree.root, changes, { check: true });
  for (const { path: file, text } of changes.write) tree.write(file, text);
  for (const file of removed) tree.delete(file);
  return () => {
    for (const note of notes) console.log(`- ${note}`);
  };
}

export function initGenerator(tree: Tree, options: InitOptions): GeneratorCallback {
  return apply(tree, init(tree.root, fileTreeOf(tree), options));
}

export function productGenerator(
  tree: Tree,
  { fromDbt, empty, ...answers }: Answers & { readonly fromDbt?: string; readonly empty?: boolean },
): GeneratorCallback {
  const [{ root }, files] = [tree, fileTreeOf(tree)];
  if (fromDbt === undefined) return apply(tree, (empty ? newEmptyProduct : newProduct)(root, files, answers));
  return apply(tree, importDbtProject(root, files, answers, path.resolve(root, fromDbt)));
}

export function connectGenerator(tree: Tree, options: ConnectOptions): GeneratorCallback {
  return apply(tree, connect(tree.root, fileTreeOf(tree), options));
}

export function importGenerator(
  tree: Tree,
  { dir, ...options }: ImportOptions & { readonly dir: string },
): GeneratorCallback {
  const [{ root }, files] = [tree, fileTreeOf(tree)];
  const projectDir = path.resolve(root, dir);
  return apply(
    tree,
    importProject(root, files, options, projectDir, projectDir === path.resolve(root) ? files : undefined),
  );
}

export function exposeGenerator(tree: Tree, options: ExposeOptions): GeneratorCallback {
  return apply(tree, expose(tree.root, fileTreeOf(tree), options));
}

export function moveGenerator(tree: Tree, options: MoveOptions): GeneratorCallback {
  return apply(tree, move(tree.root, fileTreeOf(tree), options));
}
