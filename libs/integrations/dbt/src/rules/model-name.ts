import { quoted, type Rule } from '#core';
import { hasValidName, modelsOf } from '../models.js';

export const modelName: Rule = {
  id: 'dbt-model-name',
  severity: 'error',
  scope: 'product',
  failsWhen: "A table's model name holds anything but letters, digits and underscores.",
  why: 'The name is also a file name, and dbt reads other characters as selector syntax.',
  fix: 'Change `build.model`, or the `dbt_model` template.',
  *checkProduct(context) {
    for (const model of modelsOf(context)) {
      if (hasValidName(model) || model.isToBeRenamed) continue;
      const setting = model.table.build.model ? 'build.model' : `conventions.names.dbt_model of ${context.root.file}`;
      yield {
        at: model.table.at.child('name'),
        cause: `the dbt model of table ${quoted(model.table.name)} would be named ${quoted(model.name)}`,
        fix: `use only letters, digits and underscores in ${setting}`,
      };
    }
  },
};
