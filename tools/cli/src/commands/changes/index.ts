import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { DiffFlags } from './diff.js';
import type { ExportFlags } from './export.js';

export function addChangeCommands(program: Command): void {
  addCommand(
    program,
    'diff',
    'show what changed in the output ports since a git ref, what it breaks and whom it reaches',
    'dpb diff --base origin/main --format markdown',
  )
    .option('--base <ref>', 'compare with the merge base of this ref (default: NX_BASE, then the default branch)')
    .addOption(formatOption('markdown'))
    .action(async (flags: DiffFlags) => (await import('./diff.js')).runDiff(flags));

  const example = 'dpb export odcs sa_jaffle_orders --output contracts';
  const exporting = program
    .command('export')
    .description('write the contracts in the format of a standard')
    .addHelpText('after', `\nExample:\n  ${example}`);
  addCommand(exporting, 'odcs [product...]', 'write an ODCS 3.1 contract for each output port', example)
    .option('-o, --output <dir>', 'write them here instead of to odcs/ in output_dir')
    .option('--contract-version <version>', 'the version that each contract states', '1.0.0')
    .action(async (products: string[], flags: ExportFlags) => (await import('./export.js')).runExport(products, flags));
}
