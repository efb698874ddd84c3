import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../../command.js';

export function addUpgradeCommand(program: Command): void {
  addCommand(
    program,
    'upgrade',
    'bring the files that an earlier release wrote up to date, and keep your edits',
    'dpb upgrade && dpb generate',
  ).action(async (flags: CommonOptions) => (await import('./run.js')).runUpgrade(flags));
}
