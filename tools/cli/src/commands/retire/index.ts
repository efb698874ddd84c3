import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../../command.js';

export function addRetireCommand(program: Command): void {
  addCommand(
    program,
    'retire <folder>',
    'print the SQL that removes the ports and grants of a deleted product',
    'dpb retire sa_old_orders | psql -v ON_ERROR_STOP=1 "$DPB_CONNECTION_WAREHOUSE"',
  ).action(async (folder: string, flags: CommonOptions) => (await import('./run.js')).runRetire(folder, flags));
}
