import type { ValueMap } from '../../syntax/yaml/value.js';

/** A Python function that is inlined into the generated file. */
export interface PythonFunction {
  /** The text of a module that imports only the standard library at its top. */
  readonly source: string;
  readonly function: string;
}

/** The command line `python -c <script> <argument>`, run in the product's folder. */
export interface PythonCommand {
  readonly script: string;
  readonly argument: string;
}

/**
 * A function that is called as `function(repo_root=Path, env=dict, full_refresh=bool, **arguments)`.
 * `env` holds the `DPB_*` variables. It fails by raising, and logs to the logger `datapatchbay`.
 */
export interface PythonCall extends PythonFunction {
  readonly arguments: ValueMap;
  /** A class of the run-time that does the same work. Pipelines that load the run-time use it, and inline nothing. */
  readonly work?: { readonly className: string; readonly positional?: readonly string[]; readonly arguments: ValueMap };
  /** The same work as a process of its own. Without it, the step cannot run in a container. */
  command?(env: Readonly<Record<string, string>>): PythonCommand;
}
