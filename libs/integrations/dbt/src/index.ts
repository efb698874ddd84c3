import type { Executor, Integration } from '#core';
import { checks } from './checks/index.js';
import { committedFiles } from './committed/changes.js';
import type { ManifestFacts } from './manifest/reads.js';
import { EXECUTOR } from './models.js';
import schemaMacro from './project/generate_schema_name.sql';
import { buildSteps } from './step.js';

export { dbtInputs } from './inputs.js';
export { type DbtReader, dbtModelsReading } from './manifest/reads.js';
export { dbtModelName } from './models.js';

/** The text of `macros/generate_schema_name.sql`. */
export const DBT_SCHEMA_MACRO: string = schemaMacro;

const executor: Executor<ManifestFacts> = {
  name: EXECUTOR,
  usesRuntime: false,
  ordersItself: true,
  steps: buildSteps,
  checks,
  committedFiles,
};

export const dbt: Integration = { executors: [executor] };
