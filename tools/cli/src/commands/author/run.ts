import { connect, expose, type InitOptions, init, move } from '#authoring';
import { DpbError, diskTree, findRoot } from '#core';
import type { CommonOptions } from '../../command.js';
import { apply, propose } from './apply.js';

export type InitFlags = CommonOptions & InitOptions;
export type ConnectFlags = CommonOptions & { readonly pii?: boolean };
export type MoveFlags = CommonOptions & { readonly to: string };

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
  const made = propose('Connecting', flags, (rootDir, files) =>
    connect(rootDir, files, { reader, port, pii: flags.pii }),
  );
  if (made) apply(made.rootDir, made.proposal, flags);
}

export function runExpose(model: string, flags: CommonOptions): void {
  const made = propose('Exposing', flags, (rootDir, files) => expose(rootDir, files, { model }));
  if (made) apply(made.rootDir, made.proposal, flags);
}

export function runMove(models: readonly string[], flags: MoveFlags): void {
  const made = propose('Moving', flags, (rootDir, files) => move(rootDir, files, { models, to: flags.to }));
  if (made) apply(made.rootDir, made.proposal, flags);
}
