import { type Command, Option } from 'commander';
import { addCommand } from '../../command.js';
import type { Flags } from './run.js';

const EXIT_CODES = `
Exit codes:
  0    every applicable check ran and passed, and there was at least one
  1    violations, or an invalid contract or selection
  2    wrong arguments
  3    an input could not be opened or read
  4    incomplete: evidence is unavailable or unsupported
  130  cancelled`;

function addValidate(group: Command, description: string, example: string): Command {
  const inputFormat = new Option('--input-format <format>', 'what the source is');
  const outputFormat = new Option('--output-format <format>', 'how to print the report; json is the same as --json');
  return addCommand(group, 'validate', description, example)
    .argument('<source>', 'an ODCS contract, a Data Package, a folder or zip that holds one, or a table file')
    .addOption(inputFormat.choices(['auto', 'odcs', 'datapackage', 'table']).default('auto'))
    .addOption(outputFormat.choices(['text', 'json']).default('text'))
    .addHelpText('after', EXIT_CODES);
}

export function addDataCommands(program: Command): void {
  addValidate(
    program.command('data').description('check CSV and Parquet files against a contract'),
    'check that data files have the structure that their contract declares, from headers and footers alone',
    'dpb data validate orders.odcs.yaml --asset orders --data incoming/orders.csv',
  )
    .option('--asset <id>', 'check only this schema object or resource')
    .option('--server <name>', 'the ODCS server whose files to check')
    .option('--data <path...>', "check these files for the selected asset, in place of the contract's own")
    .action(async (source: string, flags: Flags) => (await import('./run.js')).run('data', source, flags));

  addValidate(
    program.command('contract').description('check an ODCS contract, a Data Package or a table file'),
    'check a contract on its own, without opening any data',
    'dpb contract validate datapackage.json',
  ).action(async (source: string, flags: Flags) => (await import('./run.js')).run('contract', source, flags));
}
