import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addAuthorCommands } from './commands/author/index.js';
import { addCatalogCommand } from './commands/catalog/index.js';
import { addDataCommands } from './commands/data/index.js';
import { addDiffCommand } from './commands/diff/index.js';
import { addExportCommands } from './commands/export/index.js';
import { addGenerateCommand } from './commands/generate/index.js';
import { addInspectCommands } from './commands/inspect/index.js';
import { addLineageCommand } from './commands/lineage/index.js';
import { addReferenceCommands } from './commands/reference/index.js';
import { addRetireCommand } from './commands/retire/index.js';
import { addRolesCommand } from './commands/roles/index.js';
import { addUpgradeCommand } from './commands/upgrade/index.js';
import { addValidateCommand } from './commands/validate/index.js';

export function createProgram(): Command {
  const program = new Command('dpb')
    .description(manifest.description)
    .version(manifest.version)
    .exitOverride()
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'dpb:')) });
  addValidateCommand(program);
  addGenerateCommand(program);
  addAuthorCommands(program);
  addInspectCommands(program);
  addLineageCommand(program);
  addCatalogCommand(program);
  addReferenceCommands(program);
  addRolesCommand(program);
  addRetireCommand(program);
  addUpgradeCommand(program);
  addDataCommands(program);
  addDiffCommand(program);
  addExportCommands(program);
  return program;
}
