import { upgrade } from '#authoring';
import { diskTree, findRoot, printable } from '#core';
import type { CommonOptions } from '../../command.js';
import { print } from '../../output.js';
import { apply } from '../author/apply.js';

export function runUpgrade(flags: CommonOptions): void {
  const rootDir = findRoot(process.cwd());
  const proposal = upgrade(rootDir, diskTree(rootDir));
  const { manual } = proposal;
  apply(rootDir, proposal, flags, { manual });
  if (flags.json) return;
  for (const { file, diff } of manual) {
    print(`\n${printable(file)} was edited, so it was kept. Make this change by hand:\n\n${diff.trimEnd()}`);
  }
}
