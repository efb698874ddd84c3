import { connect, type InitOptions, init } from '#authoring';
import { DpbError, diskTree, findRoot } from '#core';
import type { CommonOptions } from '../../command.js';
import { workOnRepo } from '../../progress/index.js';
import { reportUnusableRoot } from '../../unusable-root.js';
import { apply } from './apply.js';

export type InitFlags = CommonOptions & InitOptions;
export type ConnectFlags = CommonOptions & { readonly pii?: boolean };

/** Inside a repo, `init` completes that one rather than starting another in it. */
function folderToInit(): string {
  try {
    return findRoot(process.cwd());
  } catch (cause) {
    if (cause instanceof DpbError) return process.cwd();
    throw cause;
  }
}

export function runInit(flags: InitFlags): void {
  const rootDir = folderToInit();
  const proposal = init(rootDir, diskTree(rootDir), flags);
  const elsewhere =
    rootDir === process.cwd() ? [] : [`this folder is inside the repo at ${rootDir}; paths are relative to that`];
  apply(rootDir, { ...proposal, notes: [...proposal.notes, ...elsewhere] }, flags);
}

export function runConnect(reader: string, port: string, flags: ConnectFlags): void {
  const { repo, rootDir, proposal } = workOnRepo('Connecting', (repo, rootDir) => ({
    repo,
    rootDir,
    proposal: repo.usable && connect(rootDir, repo.files, { reader, port, pii: flags.pii }),
  }));
  if (proposal) apply(rootDir, proposal, flags);
  else reportUnusableRoot(repo, flags);
}
