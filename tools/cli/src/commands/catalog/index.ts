import { type Command, InvalidArgumentError } from 'commander';
import { addCommand, withCache } from '../../command.js';
import type { CatalogFlags } from './run.js';

function portNumber(text: string): number {
  if (!/^\d+$/.test(text) || Number(text) > 65_535) throw new InvalidArgumentError('Give a number up to 65535.');
  return Number(text);
}

export function addCatalogCommand(program: Command): void {
  withCache(
    addCommand(
      program,
      'catalog',
      'write a static site of the products, their lineage and who may read them',
      'dpb catalog --serve',
    ),
  )
    .option('-o, --output <dir>', 'write it here instead of to catalog/')
    .option('--status <file>', "show the runs in this file, which the operator's `status --json` wrote")
    .option('--source-url <url>', "link to the repo's files below this address")
    .option('--serve', 'write nothing, but serve it on this machine and follow edits')
    .option('--port <number>', 'the port of --serve; 0 takes a free one', portNumber, 4280)
    .action(async (flags: CatalogFlags) =>
      flags.serve ? (await import('./serve.js')).serveCatalog(flags) : (await import('./run.js')).runCatalog(flags),
    );
}
