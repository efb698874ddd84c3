import type { Command } from 'commander';

/** `cancelled` is what a shell reports for a program that Ctrl-C has stopped. */
export const EXIT = { done: 0, problems: 1, couldNotRun: 2, cancelled: 130 } as const;

export interface CommonOptions {
  readonly json?: boolean;
}

/**
 * Adds a command with what all commands have: `--json`, and an example in `--help`.
 * Its action imports its work on demand, so that start-up stays short, and sets `process.exitCode`.
 */
export function addCommand(parent: Command, usage: string, description: string, example: string): Command {
  return parent
    .command(usage)
    .description(description)
    .option('--json', 'print one JSON document on stdout, and nothing else')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

export interface CacheFlags {
  /** True unless `--no-cache` is given. */
  readonly cache?: boolean;
  readonly cacheDir?: string;
}

/** For a command that hands its flags to `workOnRepo`. */
export function withCache(command: Command): Command {
  return command
    .option('--no-cache', 'neither read nor write the cache')
    .option('--cache-dir <dir>', 'keep the cache here (default: DPB_CACHE_DIR, then .dpb/cache)');
}
