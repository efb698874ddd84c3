// Frozen: orchestrator plugins that call `step.sql()` depend on these scripts as they are. The run-time uses none.
export { duckdbScripts } from './duckdb/index.js';
export { postgresScripts } from './postgres/index.js';
