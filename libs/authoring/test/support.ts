import type { Proposal } from '#authoring';
import type { FileTree } from '#core';
import { memoryTree, type TestRepo } from '#core/testing';

/** Runs a command on a repo in memory, and makes its changes. */
export function author<A extends unknown[]>(
  repo: TestRepo,
  command: (rootDir: string, files: FileTree, ...rest: A) => Proposal,
  ...rest: A
) {
  const proposal = command('/platform', memoryTree({ ...repo.files }), ...rest);
  for (const { path, text } of proposal.changes.write) repo.write(path, text);
  for (const file of [...proposal.changes.remove, ...(proposal.changes.removeHandWritten ?? [])]) repo.remove(file);
  return proposal;
}
