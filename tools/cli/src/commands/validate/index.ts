import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { ValidateFlags } from './run.js';

export function addValidateCommand(program: Command): void {
  withCache(
    addCommand(
      program,
      'validate [product...]',
      'check that the contracts agree with each other',
      'dpb validate sa_jaffle_orders --format pretty',
    ),
  )
    .option('--strict', 'fail on warnings too')
    .addOption(formatOption())
    .action(async (products: string[], flags: ValidateFlags) =>
      (await import('./run.js')).runValidate(products, flags),
    );
}
