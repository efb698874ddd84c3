import { DBT_SCHEMA_MACRO, renderSchemaMacro, schemaNaming } from '#integrations';
import { readDbtProject } from '../dbt-files.js';
import type { Draft } from '../draft.js';

export function addGeneratedMacro(draft: Draft): void {
  const { generatedFile, hasGenerated } = schemaNaming(draft.files, readDbtProject(draft.files));
  if (!hasGenerated) draft.create(generatedFile, renderSchemaMacro(draft.open()));
}

/** Adds the generated macro, and a `generate_schema_name` that calls it unless the project has its own. */
export function addSchemaMacros(draft: Draft): void {
  addGeneratedMacro(draft);
  const { overrideFile, isOverridden, isManaged } = schemaNaming(draft.files, readDbtProject(draft.files));
  if (!isOverridden) draft.create(overrideFile, DBT_SCHEMA_MACRO);
  else if (!isManaged) {
    draft.note(
      `${overrideFile} was kept, so dbt by hand may write to production; in generate_schema_name, write ` +
        '`{{ dpb_schema_name(custom_schema_name, node) }}`, or keep your rule for the models outside the products ' +
        'with `{{ dpb_product_schema(node) or your_schema }}`',
    );
  }
}
