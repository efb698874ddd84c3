import type { Proposal } from '#authoring';
import { printable, writeChanges } from '#core';
import type { CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';

/** Writes all of a proposal or none of it, and says what happened. */
export function apply(rootDir: string, proposal: Proposal, { json }: CommonOptions): void {
  const { changes, created, updated, notes, alsoInside } = proposal;
  const { removed } = writeChanges(rootDir, changes, { alsoInside });
  const done = Object.entries({ created, updated, removed }).flatMap(([verb, files]) =>
    files.map((file) => `${verb} ${file}`),
  );
  const remarks = notes.length > 0 ? ['', ...notes.map((note) => `- ${note}`)] : [];
  if (json) printJson({ ok: true, created, updated, removed, notes });
  else print([...(done.length > 0 ? done : ['nothing to change']), ...remarks].map(printable).join('\n'));
}
