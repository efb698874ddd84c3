import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addDataCommands } from './commands/data/index.js';

export function createProgram(): Command {
  const program = new Command('dpb').description(manifest.description).version(manifest.version).exitOverride();
  addDataCommands(program);
  return program;
}
