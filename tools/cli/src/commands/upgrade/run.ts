import { upgrade } from '#authoring';
import { diskTree, findRoot, printable, writeChanges } from '#core';
import type { CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';
import { apply } from '../author/apply.js';

export function runUpgrade(flags: CommonOptions): void {
  const rootDir = findRoot(process.cwd());
  const proposal = upgrade(rootDir, diskTree(rootDir));
  const { changes, alsoInside, created, updated, notes, manual } = proposal;
  if (flags.json) {
    const { removed } = writeChanges(rootDir, changes, { alsoInside });
    printJson({ ok: true, created, updated, removed, notes, manual });
    return;
  }
  apply(rootDir, proposal, flags);
  for (const { file, diff } of manual) {
    print(`\n${printable(file)} was edited, so it was kept. Make this change by hand:\n\n${diff.trimEnd()}`);
  }
}
