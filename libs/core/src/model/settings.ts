import type { Site } from '../syntax/problems/problem.js';
import type { ValueMap } from '../syntax/yaml/value.js';
import type { Duration } from './time/duration.js';

export type Level = 'default' | 'root' | 'product' | 'port' | 'table' | 'environment';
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

/** A value is `undefined` where no level sets it. Times are in seconds. */
export interface RunSettings {
  readonly retries: Setting<number | undefined>;
  readonly retryDelay: Setting<number | undefined>;
  readonly timeout: Setting<number | undefined>;
  readonly pool: Setting<string | undefined>;
  /** `path.py:function`, from the repo's root. */
  readonly onFailure: Setting<string | undefined>;
}

export type Contacts = Readonly<Record<'email' | 'slack' | 'github', Setting<string | undefined>>>;

/** What the root file and `dataproduct.yaml` may set. */
export interface ProductSettings extends BuildSettings {
  readonly orchestrator: Setting<string>;
  readonly publish: Setting<PublishMode>;
  /** A template; see `buildConnectionOf`. */
  readonly buildConnection: Setting<string | undefined>;
  readonly run: RunSettings;
  readonly contacts: Contacts;
}

export type TemplateName = 'dataproduct' | 'output_port' | 'private_port' | 'published_schema' | 'role' | 'dbt_model';

export interface Conventions {
  /** Each kind with its prefix. */
  readonly kinds: ReadonlyMap<string, Setting<string>>;
  readonly domains: Setting<readonly string[]>;
  readonly deprecationNotice: Setting<Duration>;
  readonly names: Readonly<Record<TemplateName, Setting<string>>>;
}

export interface DbtSettings {
  readonly projectDir: Setting<string>;
  readonly profilesDir: Setting<string>;
  readonly manifest: Setting<string>;
  readonly target: Setting<string | undefined>;
  readonly threads: Setting<number | undefined>;
}

export interface Environment {
  readonly name: string;
  readonly outputDir: Setting<string>;
  readonly warehouse: Setting<string>;
  readonly run: RunSettings;
  readonly at: Site;
}

export type RuleChoice = 'error' | 'warning' | 'off';

export interface RootSettings extends ProductSettings {
  /** `datapatchbay.yaml`, or `.yml`. */
  readonly file: string;
  /** Both folders are normalised: relative to the root, with `/` and without a final one. */
  readonly productsDir: Setting<string>;
  readonly outputDir: Setting<string>;
  readonly warehouse: Setting<string>;
  readonly connection: Setting<string>;
  readonly plugins: Setting<readonly string[]>;
  /** `undefined` leaves the choice to the run-time. */
  readonly stateSchema: Setting<string | undefined>;
  /** A cron schedule. */
  readonly monitor: Setting<string | undefined>;
  /** The environment whose settings these are, if any. */
  readonly environment: string | undefined;
  readonly environments: readonly Environment[];
  /** The root file's own warehouse, and then those of its environments. It is the same in every environment. */
  readonly warehouses: readonly string[];
  /** By rule id. */
  readonly rules: ReadonlyMap<string, Setting<RuleChoice>>;
  readonly dbt: DbtSettings;
  readonly conventions: Conventions;
}
