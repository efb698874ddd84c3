import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { DiffFlags } from './run.js';

export function addDiffCommand(program: Command): void {
  withCache(
    addCommand(
      program,
      'diff',
      'show what changed in the output ports since a git ref, what it breaks and whom it reaches',
      'dpb diff --base origin/main --format markdown',
    ),
  )
    .option('--base <ref>', 'compare with the merge base of this ref (default: NX_BASE, then the default branch)')
    .addOption(formatOption('markdown'))
    .action(async (flags: DiffFlags) => (await import('./run.js')).runDiff(flags));
}
