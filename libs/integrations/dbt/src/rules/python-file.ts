import { type Rule, startOf } from '#core';
import { definesPythonModel, filesIn } from '../folders.js';

export const pythonFile: Rule = {
  id: 'dbt-python-file',
  severity: 'error',
  scope: 'product',
  failsWhen: "A `.py` file under a product's `models/` does not define `model(dbt, session)`.",
  why: 'dbt takes every Python file there for a model, and one that is not stops the whole project from parsing.',
  fix: "Move the file to the product's `src/`.",
  checkProduct: ({ files, product }) =>
    filesIn(files, product, 'models')
      .filter((file) => /\.py$/i.test(file) && !definesPythonModel(files, file))
      .map((file) => ({
        at: startOf(file),
        cause: 'dbt would take this Python file for a model',
        fix: `move it to ${product.dir}/src`,
      })),
};
