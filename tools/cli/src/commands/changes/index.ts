import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { DiffFlags } from './diff.js';
import type { ExportFlags } from './export.js';
import type { CodeOwnersFlags, OpenLineageFlags } from './export-tools.js';

export function addChangeCommands(program: Command): void {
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
    .action(async (flags: DiffFlags) => (await import('./diff.js')).runDiff(flags));

  const example = 'dpb export odcs sa_jaffle_orders --output contracts';
  const exporting = program
    .command('export')
    .description('write the contracts, their lineage or their owners for other tools')
    .addHelpText('after', `\nExample:\n  ${example}`);
  addCommand(exporting, 'odcs [product...]', 'write an ODCS 3.1 contract for each output port', example)
    .option('-o, --output <dir>', 'write them here instead of to odcs/ in output_dir')
    .option('--contract-version <version>', 'the version that each contract states', '1.0.0')
    .action(async (products: string[], flags: ExportFlags) => (await import('./export.js')).runExport(products, flags));
  addCommand(
    exporting,
    'openlineage',
    'print an OpenLineage event for each table and job, one a line',
    'dpb export openlineage --namespace postgres://db.example.com:5432 --database analytics',
  )
    .option('--namespace <uri>', "the datasets' namespace (default: warehouse://connection)")
    .option('--database <name>', "put this before schema.table in each dataset's name")
    .action(async (flags: OpenLineageFlags) => (await import('./export-tools.js')).runOpenLineage(flags));
  addCommand(
    exporting,
    'codeowners',
    "write each product's contacts.github to CODEOWNERS",
    'dpb export codeowners --check',
  )
    .option('--check', 'write nothing, and fail if the file is behind')
    .action(async (flags: CodeOwnersFlags) => (await import('./export-tools.js')).runCodeOwners(flags));
}
