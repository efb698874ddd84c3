import type { Executor, Integration } from '#core';
import { committedFiles } from './committed/changes.js';
import { piiOf } from './lineage/pii.js';
import { EXECUTOR } from './models.js';
import { DBT_RULES } from './rules/index.js';
import { buildSteps } from './step.js';

export { dbtInputs } from './inputs.js';
export { type JinjaCall, jinjaCalls, versionArgument } from './jinja/calls.js';
export { jinjaTags } from './jinja/tags.js';
export { dbtManifestDigest, lineageOf, unknownModels } from './lineage/index.js';
export { dbtModelName } from './models.js';
export { macroFolder, macroNames, macrosIn } from './project/macros.js';
export { type PathKind, PROJECT_FILE as DBT_PROJECT, pathsOf } from './project/project.js';
export { renderSchemaMacro, SCHEMA_MACRO as DBT_SCHEMA_MACRO, schemaNaming } from './project/schema-macro.js';

const executor: Executor = {
  name: EXECUTOR,
  usesRuntime: false,
  ordersItself: true,
  steps: buildSteps,
  tracedColumns: (repo, { folder }) => piiOf(repo, folder).traced,
  checks: { rules: DBT_RULES },
  committedFiles,
};

export const dbt: Integration = { executors: [executor] };
