import { Argument, type Command } from 'commander';
import { FILE_KINDS, type FileKind } from '#core';
import { addCommand, type CommonOptions } from '../../command.js';

export function addReferenceCommands(program: Command): void {
  addCommand(program, 'schema', 'print the JSON Schema of one kind of file, or of all', 'dpb schema table > table.json')
    .addArgument(new Argument('[file]', 'the kind of file').choices(FILE_KINDS))
    .action(async (kind: FileKind | undefined) => (await import('./run.js')).runSchema(kind));
  addCommand(
    program,
    'explain [rule]',
    'say why a rule exists and how to fix it, or list the rules',
    'dpb explain reader-not-listed',
  ).action(async (rule: string | undefined, flags: CommonOptions) =>
    (await import('./run.js')).runExplain(rule, flags),
  );
}
