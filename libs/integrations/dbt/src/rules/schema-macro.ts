import { type Rule, startOf } from '#core';
import { PROJECT_FILE } from '../project/project.js';
import { SCHEMA_MACRO, schemaNamingInUse } from '../project/schema-macro.js';

export const schemaMacro: Rule = {
  id: 'dbt-schema-macro',
  severity: 'warning',
  scope: 'repo',
  failsWhen: "There are dbt tables, and no file in dbt's macro paths overrides `generate_schema_name`.",
  why: "dbt would put the target's schema in front of each private schema, and publishing would not find the tables.",
  fix: 'Run `dpb init --dbt`, or add the macro that the message shows.',
  *checkRepo(repo) {
    const naming = schemaNamingInUse(repo);
    if (naming === undefined || naming.isOverridden) return;
    const macro = SCHEMA_MACRO.slice(SCHEMA_MACRO.indexOf('{%')).replace(/\s+/g, ' ').trim();
    yield {
      at: startOf(PROJECT_FILE),
      cause:
        "no macro overrides generate_schema_name, so dbt would put the target's schema in front of each private schema",
      fix: `run \`dpb init --dbt\`, or save this as ${naming.overrideFile}: ${macro}`,
    };
  },
};
