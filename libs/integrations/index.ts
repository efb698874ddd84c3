import { diskTree, type FileTree, type IntegrationSource, loadRepo, type Repo } from '#core';
import { airflow } from './airflow/src/index.js';
import { containers } from './containers/src/index.js';
import { dagster } from './dagster/src/index.js';
import { dbt } from './dbt/src/index.js';
import { duckdb } from './duckdb/src/index.js';
import { loadPlugin } from './load-plugin.js';
import { local } from './local/src/index.js';
import { postgres } from './postgres/src/index.js';
import { python } from './python/src/index.js';
import { trino } from './trino/src/index.js';

export {
  DBT_PROJECT,
  DBT_SCHEMA_MACRO,
  dbtInputs,
  dbtManifestDigest,
  dbtModelName,
  type JinjaCall,
  jinjaCalls,
  jinjaTags,
  lineageOf,
  macroFolder,
  macroNames,
  macrosIn,
  type PathKind,
  pathsOf,
  renderSchemaMacro,
  schemaNaming,
  unknownModels,
  versionArgument,
} from './dbt/src/index.js';
export { resolvePlugin } from './load-plugin.js';
export { monitorModule, pipelineModule } from './pipeline/src/index.js';

export const BUILT_IN = [airflow, containers, dagster, dbt, duckdb, local, postgres, python, trino];

/** The built-in integrations, and the plugins that can be loaded from `rootDir`. */
export function integrationsFor(rootDir: string): IntegrationSource {
  return { builtIn: BUILT_IN, load: (specifier) => loadPlugin(rootDir, specifier) };
}

/** A repo with the built-in integrations and its own plugins, which are always loaded from `rootDir`. */
export function openRepo(rootDir: string, files: FileTree = diskTree(rootDir), environment?: string): Repo {
  return loadRepo(files, integrationsFor(rootDir), environment);
}
