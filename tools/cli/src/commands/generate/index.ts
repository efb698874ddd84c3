import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import { withEnvironment } from '../../environment.js';
import type { GenerateFlags } from './run.js';

export function addGenerateCommand(program: Command): void {
  const command = addCommand(
    program,
    'generate [product...]',
    'write the pipelines and the dbt files',
    'dpb generate --output dags',
  );
  withCache(withEnvironment(command))
    .option('-o, --output <dir>', 'write the pipelines here instead of to output_dir')
    .option('--prune', 'also delete the pipelines of products that are gone')
    .option('--check', 'write nothing, and exit 1 if anything would change')
    .action(async (products: string[], flags: GenerateFlags) =>
      (await import('./run.js')).runGenerate(products, flags),
    );
}
