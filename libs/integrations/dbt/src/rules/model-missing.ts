import { findFile, leadsOutOf, type ProductContext, quoted, type Rule } from '#core';
import { filesIn, folderOf } from '../folders.js';
import { hasValidName, modelsOf } from '../models.js';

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
  failsWhen: "A table that dbt builds has no `models/<dbt_model>.sql` in its product's folder.",
  why: 'Nothing would build the table.',
  fix: 'Write the model in the file that the message names.',
  *checkProduct(context) {
    for (const { name, table } of modelsOf(context).filter(hasValidName)) {
      const fix = missingModelFix(context, `${name}.sql`);
      if (fix !== undefined)
        yield { at: table.at.child('name'), cause: `dbt table ${quoted(table.name)} has no model`, fix };
    }
  },
};
