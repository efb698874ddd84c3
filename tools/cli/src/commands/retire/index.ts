import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import { withEnvironment } from '../../environment.js';
import type { RetireFlags } from './run.js';

export function addRetireCommand(program: Command): void {
  const command = addCommand(
    program,
    'retire <folder>',
    'print the SQL that removes the ports and grants of a deleted product',
    'dpb retire sa_old_orders | psql -v ON_ERROR_STOP=1 "$DPB_CONNECTION_WAREHOUSE"',
  );
  withEnvironment(command).action(async (folder: string, flags: RetireFlags) =>
    (await import('./run.js')).runRetire(folder, flags),
  );
}
