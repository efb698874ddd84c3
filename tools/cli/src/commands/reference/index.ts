import { Argument, type Command } from 'commander';
import { addCommand, type CommonOptions } from '../../command.js';

const FILE_KINDS = ['root', 'dataproduct', 'port', 'table'] as const;

export type FileKind = (typeof FILE_KINDS)[number];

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
