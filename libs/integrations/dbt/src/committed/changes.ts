import { type CommittedFiles, contextOf, type FileChanges, type Repo } from '#core';
import { hasFolder } from '../folders.js';
import { editedProject } from '../project/edit.js';
import { schemaMacroFiles } from '../project/schema-macro.js';
import { otherFiles } from './other-files.js';
import { sourcesFiles } from './port-sources.js';
import { productFiles } from './product-files.js';

function changes(repo: Repo): FileChanges {
  const wanted = repo.products.flatMap((product) => [
    ...((product.complete && productFiles(contextOf(repo, product))) || []),
    ...sourcesFiles(repo, product),
  ]);
  return {
    write: [
      ...[...wanted, ...schemaMacroFiles(repo)].map(({ path, render }) => ({ path, text: render() })),
      ...editedProject(repo),
    ],
    remove: repo.products.flatMap((product) => otherFiles(repo, product).orphans),
  };
}

export const committedFiles: CommittedFiles = { concern: (context) => hasFolder(context, 'models'), changes };
