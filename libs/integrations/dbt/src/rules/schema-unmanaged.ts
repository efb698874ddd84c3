import { type Rule, startOf } from '#core';
import { schemaNamingInUse } from '../project/schema-macro.js';

export const schemaUnmanaged: Rule = {
  id: 'dbt-schema-unmanaged',
  severity: 'warning',
  scope: 'repo',
  failsWhen: "There are dbt tables, and the project's `generate_schema_name` does not call the generated macro.",
  why: "dbt by hand would write into production's private schemas, and the next run would publish the experiment.",
  fix: 'Run `dpb upgrade`. In a macro of your own, call `dpb_schema_name` or `dpb_product_schema`.',
  *checkRepo(repo) {
    const naming = schemaNamingInUse(repo);
    if (!naming?.isOverridden || naming.isManaged) return;
    yield {
      at: startOf(naming.overrideFile),
      cause: 'generate_schema_name does not call dpb_schema_name, so dbt by hand writes to production',
      fix: 'run `dpb upgrade`, which replaces the macro or shows the change to make',
    };
  },
};
