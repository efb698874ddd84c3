import { quoted, type Rule } from '#core';
import { isDbtTable } from '../models.js';

const UNUSED_KEYS = new Map([
  ['entrypoint', 'dbt builds it from its model'],
  ['params', "dbt takes values from the project's vars"],
  ['needs', 'dbt orders models by their ref() calls'],
]);

export const buildKey: Rule = {
  id: 'dbt-build-key',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A table that dbt builds has `entrypoint`, `params` or `needs`.',
  why: 'dbt builds the table from its model and orders models by their `ref()` calls, so the key would do nothing.',
  fix: 'Remove the key, or set `executor: python` for the table.',
  *checkProduct({ product }) {
    for (const {
      name,
      build: { keys, at },
    } of product.tables.filter(isDbtTable)) {
      for (const [key, reason] of UNUSED_KEYS) {
        if (!at || !keys.has(key)) continue;
        yield {
          at: at.child(key),
          cause: `dbt table ${quoted(name)} has '${key}', but ${reason}`,
          fix: "remove the key, or set 'executor: python'",
        };
      }
    }
  },
};
