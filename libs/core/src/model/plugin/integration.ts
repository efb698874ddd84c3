import type { Executor } from './executor.js';
import type { Orchestrator } from './orchestrator.js';
import type { Rule } from './rule.js';
import type { Runtime } from './runtime.js';
import type { Warehouse } from './warehouse.js';

/** The default export of a plugin. The built-in integrations have the same shape. */
export interface Integration {
  readonly orchestrators?: readonly Orchestrator[];
  readonly executors?: readonly Executor[];
  readonly runtimes?: readonly Runtime[];
  readonly warehouses?: readonly Warehouse[];
  readonly rules?: readonly Rule[];
}

/** All integrations of a repo, by name. */
export interface Registry {
  readonly orchestrators: ReadonlyMap<string, Orchestrator>;
  readonly executors: ReadonlyMap<string, Executor>;
  readonly runtimes: ReadonlyMap<string, Runtime>;
  readonly warehouses: ReadonlyMap<string, Warehouse>;
  /** Those that integrations bring outside an executor. */
  readonly rules: readonly Rule[];
}
