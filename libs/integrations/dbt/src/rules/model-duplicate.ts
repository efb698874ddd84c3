import { quoted, type Rule, repeats, sortedBy, startOf } from '#core';
import { productIn } from '../models.js';
import { summaries } from '../summary.js';

export const modelDuplicate: Rule = {
  id: 'dbt-model-duplicate',
  severity: 'error',
  scope: 'repo',
  failsWhen: 'Two tables have the same model name, ignoring case.',
  why: 'All products share one dbt project, in which a model name must be unique.',
  fix: 'Rename one table, or put `{dataproduct}` and `{table}` in the `dbt_model` template.',
  *checkRepo(repo) {
    const models = summaries(repo).flatMap(({ folder, models }) => models.map((model) => ({ ...model, folder })));
    const byPath = sortedBy(models, ({ file }) => file);
    for (const { first, again } of repeats(byPath, ({ name }) => name.toLowerCase())) {
      // Two tables of one name in a product are already `table-duplicate`.
      if (first.folder === again.folder && first.table === again.table) continue;
      const table = productIn(repo, again.folder).tables.find(({ file }) => file === again.file);
      yield {
        at: table?.at.child('name') ?? startOf(again.file),
        cause: `this table's dbt model ${quoted(again.name)} has the name of ${quoted(first.name)}, the model of ${first.file}`,
        fix: 'rename one table, or use {dataproduct} and {table} in conventions.names.dbt_model',
        related: [{ at: startOf(first.file), message: 'the other table' }],
      };
    }
  },
};
