import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions } from '../../command.js';
import type { ImportFlags } from './import.js';
import type { NewFlags } from './new.js';
import type { ConnectFlags, InitFlags, MoveFlags } from './run.js';

const collect = (value: string, earlier: readonly string[] = []): string[] => [...earlier, value];

export function addAuthorCommands(program: Command): void {
  addCommand(program, 'init', 'make this folder a repo; safe to repeat', 'dpb init --dbt --github')
    .option('--dbt', 'also add a dbt project, its schema macro and a profile')
    .option('--github', 'also add a GitHub Actions workflow')
    .option('--warehouse <name>', 'postgres (the default), duckdb or trino')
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
    .addOption(new Option('--empty', 'leave out the sample table').conflicts('fromDbt'))
    .option('--no-input', 'never ask; list what is missing and exit 2')
    .action(async (flags: NewFlags) => (await import('./new.js')).runNew(flags));

  addCommand(program, 'connect <reader> <port>', 'let a product read an output port', 'dpb connect agg_sales sa_orders')
    .option('--pii', 'as a reader that sees the PII columns')
    .action(async (reader: string, port: string, flags: ConnectFlags) =>
      (await import('./run.js')).runConnect(reader, port, flags),
    );

  addCommand(
    program,
    'import <dir>',
    'make one or several products of a dbt project',
    'dpb import ../shop --owner "Data team" --product finance=tag:finance --product orders',
  )
    .option(
      '--product <name[=selector]>',
      'a product and its models; a bare name takes what is left (repeatable)',
      collect,
    )
    .option('--kind <[name=]kind>', 'the kind of one product, or of all (repeatable)', collect)
    .option('--owner <owner>', 'who answers for the numbers')
    .option('--technical-owner <owner>', 'who maintains the code')
    .option('--domain <domain>', 'the business area')
    .option('--schedule <cron>', 'when the products that read no other run, as five cron fields in UTC')
    .option('--dry-run', 'show the products, their ports and their reads, and write nothing')
    .action(async (dir: string, flags: ImportFlags) => (await import('./import.js')).runImport(dir, flags));

  addCommand(
    program,
    'expose <model>',
    "make a private dbt model a table of its product's port",
    'dpb expose stg_orders',
  ).action(async (model: string, flags: CommonOptions) => (await import('./run.js')).runExpose(model, flags));

  addCommand(
    program,
    'move <models...>',
    'move dbt models to another product',
    'dpb move revenue refunds --to agg_finance',
  )
    .requiredOption('--to <product>', 'the product that gets them')
    .action(async (models: string[], flags: MoveFlags) => (await import('./run.js')).runMove(models, flags));
}
