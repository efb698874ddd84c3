import { type Command, Option } from 'commander';
import { addCommand, withCache } from '../../command.js';
import type { LineageFlags } from './run.js';

export function addLineageCommand(program: Command): void {
  const command = addCommand(
    program,
    'lineage [PORT.TABLE[.COLUMN]]',
    'show where a table or column comes from and where it goes, across products',
    'dpb lineage sa_jaffle_orders.orders.ordered_at',
  );
  withCache(command)
    .option('--pii', 'list every place that each PII column reaches, and who can see it there')
    .addOption(new Option('--unknown', 'list what could not be read, and why').conflicts(['pii', 'format']))
    .addOption(new Option('--format <format>', 'draw a picture').choices(['mermaid']).conflicts('json'))
    .action(async (target: string | undefined, flags: LineageFlags) =>
      (await import('./run.js')).runLineage(target, flags),
    );
}
