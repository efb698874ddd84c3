import { type Rule, startOf } from '#core';
import { missingSchemaMacro, SCHEMA_MACRO } from '../project/macros.js';
import { PROJECT_FILE, projectOf } from '../project/project.js';
import { anyUsesDbt } from '../summary.js';

export const schemaMacro: Rule = {
  id: 'dbt-schema-macro',
  severity: 'warning',
  scope: 'repo',
  failsWhen: "There are dbt tables, and no file in dbt's macro paths overrides `generate_schema_name`.",
  why: "dbt would put the target's schema in front of each private schema, and publishing would not find the tables.",
  fix: 'Add the macro that the message shows.',
  *checkRepo(repo) {
    const project = projectOf(repo);
    const file =
      project.state === 'read' && anyUsesDbt(repo) ? missingSchemaMacro(repo.files, project.keys) : undefined;
    if (file === undefined) return;
    const macro = SCHEMA_MACRO.slice(SCHEMA_MACRO.indexOf('{%')).replace(/\s+/g, ' ').trim();
    yield {
      at: startOf(PROJECT_FILE),
      cause:
        "no macro overrides generate_schema_name, so dbt would put the target's schema in front of each private schema",
      fix: `save this as ${file}: ${macro}`,
    };
  },
};
