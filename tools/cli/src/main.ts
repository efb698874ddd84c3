import { CommanderError } from 'commander';
import { messageOf } from '#core';
import { EXIT } from './command.js';
import { printJson, tell } from './output.js';
import { createProgram } from './program.js';

for (const stream of [process.stdout, process.stderr]) {
  // A reader that closed the pipe has all that it wants; the verdict stays the exit code.
  stream.on('error', (cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'EPIPE') process.exitCode = EXIT.couldNotRun;
  });
}

function fail(cause: unknown): void {
  const byCommander = cause instanceof CommanderError;
  if (byCommander && cause.exitCode === 0) return;
  const message = messageOf(cause).replace(/^error: /, '');
  if (!byCommander) tell(`dpb: ${process.env.DPB_DEBUG && cause instanceof Error ? cause.stack : message}`);
  if (process.argv.includes('--json')) printJson({ ok: false, error: message });
  process.exitCode = EXIT.couldNotRun;
}

void createProgram().parseAsync().catch(fail);
