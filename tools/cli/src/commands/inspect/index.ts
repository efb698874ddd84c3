import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../../command.js';

export function addInspectCommands(program: Command): void {
  addCommand(program, 'list', 'list the products with their kind, domain and owners', 'dpb list').action(
    async (flags: CommonOptions) => (await import('./run.js')).runList(flags),
  );
  addCommand(
    program,
    'describe <product>',
    "show a product's ports, tables, readers and settings",
    'dpb describe sa_jaffle_orders',
  ).action(async (product: string, flags: CommonOptions) => (await import('./run.js')).runDescribe(product, flags));
  addCommand(program, 'config', 'show the root settings, each with its origin', 'dpb config').action(
    async (flags: CommonOptions) => (await import('./run.js')).runConfig(flags),
  );
}
