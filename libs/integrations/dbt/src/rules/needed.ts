import { quoted, type Rule } from '#core';
import { isDbtTable } from '../models.js';

export const needed: Rule = {
  id: 'dbt-needed',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A table that dbt does not build `needs` one that it does.',
  why: "A product's dbt models are built last, in one run, so the table would not be there yet.",
  fix: 'Build both tables with the same executor, or move the later one to a product that reads this one.',
  *checkProduct({ product, registry }) {
    const built = new Set(product.tables.filter(isDbtTable).map(({ name }) => name));
    for (const table of product.tables) {
      const { known, value } = table.settings.executor;
      if (!known || isDbtTable(table) || !registry.executors.has(value)) continue;
      for (const { name, at } of table.build.needs) {
        if (!built.has(name)) continue;
        yield {
          at,
          cause: `table ${quoted(table.name)} needs ${quoted(name)}, which dbt builds after all other tables`,
          fix: 'build both with the same executor, or move this one to a product that reads the other',
        };
      }
    }
  },
};
