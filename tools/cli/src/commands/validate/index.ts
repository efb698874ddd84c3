import type { Command } from 'commander';
import { addCommand } from '../../command.js';
import { formatOption } from '../../formats/option.js';
import type { ValidateOptions } from './run.js';

export function addValidateCommand(program: Command): void {
  addCommand(
    program,
    'validate [product...]',
    'check that the contracts agree with each other',
    'dpb validate sa_jaffle_orders --format pretty',
  )
    .option('--strict', 'fail on warnings too')
    .addOption(formatOption())
    .action(async (products: string[], options: ValidateOptions) =>
      (await import('./run.js')).runValidate(products, options),
    );
}
