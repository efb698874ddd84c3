import type { Proposal } from '#authoring';
import { type FileTree, printable, writeChanges } from '#core';
import type { CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { reportUnusableRoot } from '../../unusable-root.js';

/** What a command would do in the repo around the current folder; `undefined` where the root file is unusable. */
export function propose<P extends Proposal>(
  label: string,
  flags: CommonOptions,
  command: (rootDir: string, files: FileTree) => P,
): { rootDir: string; proposal: P } | undefined {
  const { repo, made } = workOnRepo(label, ({ repo, rootDir }) => ({
    repo,
    made: repo.usable ? { rootDir, proposal: command(rootDir, repo.files) } : undefined,
  }));
  if (made === undefined) reportUnusableRoot(repo, flags);
  return made;
}

/** Writes all of a proposal or none of it, and says what happened. */
export function apply(rootDir: string, proposal: Proposal, { json }: CommonOptions, moreJson: object = {}): void {
  const { changes, created, updated, notes, alsoInside } = proposal;
  const { removed } = writeChanges(rootDir, changes, { alsoInside });
  const done = Object.entries({ created, updated, removed }).flatMap(([verb, files]) =>
    files.map((file) => `${verb} ${file}`),
  );
  const remarks = notes.length > 0 ? ['', ...notes.map((note) => `- ${note}`)] : [];
  if (json) printJson({ ok: true, created, updated, removed, notes, ...moreJson });
  else print([...(done.length > 0 ? done : ['nothing to change']), ...remarks].map(printable).join('\n'));
}
