import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import { withEnvironment } from '../../environment.js';
import type { RolesFlags } from './run.js';

export function addRolesCommand(program: Command): void {
  const command = addCommand(
    program,
    'roles',
    "print the SQL that creates the products' and readers' roles, and the platform's rights",
    'dpb roles --platform airflow | psql -v ON_ERROR_STOP=1 "$ADMIN_URL"',
  );
  withEnvironment(command)
    .option('--platform <role>', 'the login that the pipelines connect with', 'dpb_platform')
    .action(async (flags: RolesFlags) => (await import('./run.js')).runRoles(flags));
}
