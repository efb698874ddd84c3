import type { Executor, Integration } from '#core';
import { checks } from './checks/index.js';
import { committedFiles } from './committed/changes.js';
import type { ManifestFacts } from './manifest/reads.js';
import { EXECUTOR } from './models.js';
import { buildSteps } from './step.js';

export { dbtInputs } from './inputs.js';
export { type JinjaCall, jinjaCalls, versionArgument } from './jinja/calls.js';
export { dbtModelsReading } from './manifest/reads.js';
export { dbtModelName } from './models.js';
export {
  macroFolder,
  macroNames,
  macrosIn,
  missingSchemaMacro,
  SCHEMA_MACRO as DBT_SCHEMA_MACRO,
} from './project/macros.js';
export { type PathKind, PROJECT_FILE as DBT_PROJECT, pathsOf } from './project/project.js';

const executor: Executor<ManifestFacts> = {
  name: EXECUTOR,
  usesRuntime: false,
  ordersItself: true,
  steps: buildSteps,
  checks,
  committedFiles,
};

export const dbt: Integration = { executors: [executor] };
