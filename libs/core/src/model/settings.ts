import type { Site } from '../syntax/problems/problem.js';
import type { ValueMap } from '../syntax/yaml/value.js';

export type Level = 'default' | 'root' | 'product' | 'port' | 'table';
export type Severity = 'error' | 'warning' | 'none';
export type PublishMode = 'audited' | 'direct';

/** A resolved value that remembers who set it. */
export interface Setting<T> {
  readonly value: T;
  readonly level: Level;
  /** The key that set it; for a default, the root file. */
  readonly at: Site;
  /** False where an invalid value or an unreadable file hides the real one. Checks that need it are then skipped. */
  readonly known: boolean;
}

/** What every level may set. */
export interface BuildSettings {
  readonly executor: Setting<string>;
  readonly runtime: Setting<string>;
  readonly image: Setting<string | undefined>;
  readonly container: Setting<ValueMap | undefined>;
  readonly severity: Setting<Severity>;
}

/** What the root file and `dataproduct.yaml` may set. */
export interface ProductSettings extends BuildSettings {
  readonly orchestrator: Setting<string>;
  readonly publish: Setting<PublishMode>;
}

export type TemplateName = 'dataproduct' | 'output_port' | 'private_port' | 'published_schema' | 'role' | 'dbt_model';

export interface Conventions {
  /** Each kind with its prefix. */
  readonly kinds: ReadonlyMap<string, Setting<string>>;
  readonly domains: Setting<readonly string[]>;
  readonly names: Readonly<Record<TemplateName, Setting<string>>>;
}

export interface RootSettings extends ProductSettings {
  /** `datapatchbay.yaml`, or `.yml`. */
  readonly file: string;
  /** Both folders are normalised: relative to the root, with `/` and without a final one. */
  readonly productsDir: Setting<string>;
  readonly outputDir: Setting<string>;
  readonly warehouse: Setting<string>;
  readonly connection: Setting<string>;
  readonly plugins: Setting<readonly string[]>;
  readonly dbt: Readonly<Record<'projectDir' | 'profilesDir' | 'manifest', Setting<string>>>;
  readonly conventions: Conventions;
}
