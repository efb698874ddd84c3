import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import type { NewFlags } from './new.js';
import type { ConnectFlags, InitFlags } from './run.js';

export function addAuthorCommands(program: Command): void {
  addCommand(program, 'init', 'make this folder a repo; safe to repeat', 'dpb init --dbt --github')
    .option('--dbt', 'also add a dbt project, its schema macro and a profile')
    .option('--github', 'also add a GitHub Actions workflow')
    .option('--warehouse <name>', 'postgres (the default) or duckdb')
    .option('--orchestrator <name>', 'airflow (the default), dagster or local')
    .action(async (flags: InitFlags) => (await import('./run.js')).runInit(flags));

  addCommand(
    program,
    'new',
    'add a product that validates and runs as it is',
    'dpb new --name orders --kind source-aligned --owner "Shop team"',
  )
    .option('--name <name>', "in snake_case, without the kind's prefix")
    .option('--kind <kind>', 'such as source-aligned, aggregate or consumer-aligned')
    .option('--owner <owner>', 'who answers for the numbers')
    .option('--technical-owner <owner>', 'who maintains the code')
    .option('--domain <domain>', 'the business area')
    .option('--source <system>', 'where the data comes from; adds a source port')
    .option('--schedule <cron>', 'when the source is loaded, as five cron fields in UTC')
    .option('--executor <executor>', 'python or dbt')
    .option('--from-dbt <dir>', 'make the product from this dbt project, which is only read')
    .option('--no-input', 'never ask; list what is missing and exit 2')
    .action(async (flags: NewFlags) => (await import('./new.js')).runNew(flags));

  addCommand(program, 'connect <reader> <port>', 'let a product read an output port', 'dpb connect agg_sales sa_orders')
    .option('--pii', 'as a reader that sees the PII columns')
    .action(async (reader: string, port: string, flags: ConnectFlags) =>
      (await import('./run.js')).runConnect(reader, port, flags),
    );
}
