import type { ValueMap } from '../../syntax/yaml/value.js';

/** A build step that runs outside the orchestrator's process. */
export interface Job {
  /** The product's folder. */
  readonly product: string;
  readonly step: string;
  readonly image: string | undefined;
  readonly command: readonly string[];
}

/** The Python class by which an orchestrator starts a job. It also gets the table's `container`, as written. */
export interface Operator {
  readonly module: string;
  readonly className: string;
  /** The keys that `container` may not have. */
  readonly reservedKeys: readonly string[];
  /** Keyword arguments, which reach the operator as text: they are never templates. */
  arguments(job: Job): ValueMap;
}

/** Where a build step runs. */
export interface Runtime {
  readonly name: string;
  readonly needsImage: boolean;
  /** By orchestrator; any other is refused. Absent where steps run in the orchestrator's own process. */
  readonly operators?: ReadonlyMap<string, Operator>;
}
