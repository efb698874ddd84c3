import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { ValidateFlags } from './verdict.js';

export function addValidateCommand(program: Command): void {
  const command = addCommand(
    program,
    'validate [product...]',
    'check that the contracts agree with each other',
    'dpb validate sa_jaffle_orders --format pretty',
  )
    .option('--strict', 'fail on warnings too')
    .option('--watch', 'keep running, and print the verdict again after each change')
    .addOption(formatOption());
  withCache(command).action(async (products: string[], flags: ValidateFlags) =>
    flags.watch
      ? (await import('./watch.js')).watchValidate(products, flags)
      : (await import('./run.js')).runValidate(products, flags),
  );
}
