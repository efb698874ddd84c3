import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import type { CodeOwnersFlags } from './codeowners.js';
import type { OdcsFlags } from './odcs.js';
import type { OpenLineageFlags } from './openlineage.js';

export function addExportCommands(program: Command): void {
  const example = 'dpb export odcs sa_jaffle_orders --output contracts';
  const exporting = program
    .command('export')
    .description('write the contracts, their lineage or their owners for other tools')
    .addHelpText('after', `\nExample:\n  ${example}`);
  addCommand(exporting, 'odcs [product...]', 'write an ODCS 3.1 contract for each output port', example)
    .option('-o, --output <dir>', 'write them here instead of to odcs/ in output_dir')
    .option('--contract-version <version>', 'the version that each contract states', '1.0.0')
    .action(async (products: string[], flags: OdcsFlags) => (await import('./odcs.js')).runOdcs(products, flags));
  addCommand(
    exporting,
    'openlineage',
    'print an OpenLineage event for each table and job, one a line',
    'dpb export openlineage --namespace postgres://db.example.com:5432 --database analytics',
  )
    .option('--namespace <uri>', "the datasets' namespace (default: warehouse://connection)")
    .option('--database <name>', "put this before schema.table in each dataset's name")
    .action(async (flags: OpenLineageFlags) => (await import('./openlineage.js')).runOpenLineage(flags));
  addCommand(
    exporting,
    'codeowners',
    "write each product's contacts.github to CODEOWNERS",
    'dpb export codeowners --check',
  )
    .option('--check', 'write nothing, and fail if the file is behind')
    .action(async (flags: CodeOwnersFlags) => (await import('./codeowners.js')).runCodeOwners(flags));
}
