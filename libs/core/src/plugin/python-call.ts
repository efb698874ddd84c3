import type { ValueMap } from '../yaml/value.js';

/**
 * A Python function that is inlined into the generated file and called as
 * `function(repo_root=Path, env=dict, full_refresh=bool, **arguments)`. `env` holds the `DPB_*` variables.
 * It fails by raising, and logs to the logger `datapatchbay`.
 */
export interface PythonCall {
  /** The text of a module that imports only the standard library at its top. */
  readonly source: string;
  readonly function: string;
  readonly arguments: ValueMap;
}
