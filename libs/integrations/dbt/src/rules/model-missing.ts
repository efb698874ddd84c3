import { findFile, leadsOutOf, type ProductContext, quoted, type Rule } from '#core';
import { filesIn, folderOf } from '../folders.js';
import { hasValidName, type Model, modelsOf } from '../models.js';

/** A model that `build.model` names may be in any folder below `models/`, and so may one in Python. */
function isFoundBelow({ files, product }: ProductContext, { name, table }: Model): boolean {
  const endings = [`/${name}.py`, ...(table.build.model === undefined ? [] : [`/${name}.sql`])];
  return filesIn(files, product, 'models').some(
    (file) => endings.some((ending) => file.endsWith(ending)) && !leadsOutOf(files, product.dir, file),
  );
}

function missingModelFix({ files, product }: ProductContext, name: string): string | undefined {
  const folder = folderOf(product, 'models');
  const path = `${folder}/${name}`;
  const found = findFile(files, folder, name);
  if (found !== 'absent') {
    const isForeign = found === 'linked-out' && leadsOutOf(files, product.dir, path);
    return isForeign ? `a symlink leads ${path} out of the product, so replace it with a copy` : undefined;
  }
  const misplaced = filesIn(files, product, 'models').find((file) =>
    file.toLowerCase().endsWith(`/${name.toLowerCase()}`),
  );
  return `${misplaced ? `move ${misplaced} to` : 'write it in'} ${path}`;
}

export const modelMissing: Rule = {
  id: 'dbt-model-missing',
  severity: 'error',
  scope: 'product',
  failsWhen:
    "A table that dbt builds has no `models/<dbt_model>.sql` in its product's folder, or no model of the name in `build.model`.",
  why: 'Nothing would build the table.',
  fix: 'Write the model in the file that the message names.',
  *checkProduct(context) {
    for (const model of modelsOf(context).filter(hasValidName)) {
      const { name, table } = model;
      const fix = missingModelFix(context, `${name}.sql`);
      if (fix !== undefined && !isFoundBelow(context, model))
        yield { at: table.at.child('name'), cause: `dbt table ${quoted(table.name)} has no model`, fix };
    }
  },
};
