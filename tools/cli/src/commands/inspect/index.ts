import type { Command } from 'commander';
import { addCommand, withCache } from '../../command.js';
import type { InspectFlags } from './run.js';

export function addInspectCommands(program: Command): void {
  const add = (usage: string, description: string, example: string): Command =>
    withCache(addCommand(program, usage, description, example));
  add('list', 'list the products with their kind, domain and owners', 'dpb list').action(async (flags: InspectFlags) =>
    (await import('./run.js')).runList(flags),
  );
  add(
    'describe <product>',
    "show a product's ports, tables, readers and settings",
    'dpb describe sa_jaffle_orders',
  ).action(async (product: string, flags: InspectFlags) => (await import('./run.js')).runDescribe(product, flags));
  add('config', 'show the root settings, each with its origin', 'dpb config').action(async (flags: InspectFlags) =>
    (await import('./run.js')).runConfig(flags),
  );
}
