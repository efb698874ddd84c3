import { quoted, type Rule, startOf } from '#core';
import { analysedIn, analysedNodes } from '../lineage/relations.js';
import { hasDbtTables } from '../models.js';

export const modelDisabled: Rule = {
  id: 'dbt-model-disabled',
  severity: 'error',
  scope: 'both',
  failsWhen: "A table's model is disabled on every target.",
  why: 'Nothing would build the table, and every run of the product would fail.',
  fix: 'Enable the model, or remove the table.',
  checkProduct: ({ repo, product }) => {
    if (!hasDbtTables(product)) return [];
    const built = new Set(analysedIn(repo, product.folder).map(({ node }) => node.table));
    return analysedNodes(repo, product.folder).flatMap(({ node: { name, file, table } }) => {
      if (table === undefined || built.has(table)) return [];
      const cause = `model ${quoted(name)} is disabled on every target, so nothing builds the table ${quoted(table)}`;
      return [
        { at: startOf(file), cause, fix: 'enable it and run `dbt parse`, or remove the table', allowsGenerate: true },
      ];
    });
  },
};
