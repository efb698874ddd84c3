import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import { withEnvironment } from '../../environment.js';
import type { RolesFlags } from './run.js';

export function addRolesCommand(program: Command): void {
  const command = addCommand(
    program,
    'roles',
    "print the SQL that creates the roles and the platform's rights, or Trino's rules file",
    'dpb roles --platform airflow | psql -v ON_ERROR_STOP=1 "$ADMIN_URL"',
  );
  withEnvironment(command)
    .option('--platform <role>', 'the login that the pipelines connect with', 'dpb_platform')
    .option('--catalog <name>', 'on Trino: the catalog that holds the products')
    .option('--merge <file>', 'on Trino: a rules file of your own, whose rules are kept')
    .action(async (flags: RolesFlags) => (await import('./run.js')).runRoles(flags));
}
