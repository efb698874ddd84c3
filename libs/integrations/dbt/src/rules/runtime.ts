import { quoted, type Rule } from '#core';
import { isDbtTable } from '../models.js';

export const runtime: Rule = {
  id: 'dbt-runtime',
  severity: 'error',
  scope: 'product',
  failsWhen: 'A table that dbt builds has a runtime other than `worker`.',
  why: "dbt always runs on the orchestrator's worker, so the setting would be ignored.",
  fix: "Set `runtime: worker` in the table's `build` block, or move the setting to the Python tables that need it.",
  *checkProduct({ product, registry }) {
    for (const { name, settings } of product.tables.filter(isDbtTable)) {
      const { known, value, at, level } = settings.runtime;
      // An environment sets the runtime of every table at once, and means those that have one.
      if (!known || level === 'environment' || value === 'worker' || !registry.runtimes.has(value)) continue;
      yield {
        at,
        cause: `dbt table ${quoted(name)} of ${product.folder} has the runtime ${quoted(value)}, but dbt always runs on the worker`,
        fix: "set 'runtime: worker' under the table's 'build'",
      };
    }
  },
};
